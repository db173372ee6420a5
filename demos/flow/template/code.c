/*
 * Our own shell never parses an item, but a template may start another that does. No list of its
 * options is kept: after any option that could announce a script, a placeholder counts as code
 * until a word has passed that can only be that script.
 */
#include <regex.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/shell.h"
#include "flow/template/syntax.h"

#define PROGRAM(names) "^([^ ]*/)?(" names ")[0-9.]*(-static)?$"
#define SHELLS "[a-z]{0,3}sh"
/* These join their arguments, or evaluate them, wherever they stand. */
#define EVALUATORS "eval|trap|alias|let|\\[\\[|ssh|rsh|mosh|watch|parallel"

enum kind {
	EVALUATOR,
	SHELL,
	SHELL_STARTER,
	INTERPRETER,
	AWK,
	SCRIPT_OPTION,
	INTERPRETER_OPTION,
	SPLIT_OPTION,
	ONLY_A_SCRIPT,
	RUNS_ARGUMENTS,
	KINDS
};

static const char *const expressions[KINDS] = {
	[EVALUATOR] = PROGRAM(EVALUATORS),
	[SHELL] = PROGRAM(SHELLS) "|^\\$(SHELL|BASH)",
	[SHELL_STARTER] = PROGRAM("su|sg|runuser|flock|script"),
	[INTERPRETER] = PROGRAM("python|pypy|perl|ruby|node|nodejs|php|lua|julia|R|Rscript"),
	[AWK] = PROGRAM("[gmn]?awk"),
	[SCRIPT_OPTION] = "^-[A-Za-z]*c$|^--command$",
	[INTERPRETER_OPTION] = "^-[A-Za-z0-9]*[ceEpr]$|^--eval$",
	[SPLIT_OPTION] = "^-[a-z]*S|^--s",
	[ONLY_A_SCRIPT] = "[^A-Za-z0-9_./-]",
	[RUNS_ARGUMENTS] =
		"(^|[^A-Za-z0-9_.-])(" SHELLS "|" EVALUATORS ")([^A-Za-z0-9_.-]|$)|\\(\\(",
};

/* Templates are compiled before there is a second thread. */
static bool is(enum kind kind, const char *text)
{
	static regex_t compiled[KINDS];
	static bool ready[KINDS];

	if (!ready[kind] && regcomp(&compiled[kind], expressions[kind], REG_EXTENDED | REG_NOSUB))
		fail_out_of_memory();
	ready[kind] = true;
	return regexec(&compiled[kind], text, 0, NULL, 0) == 0;
}

void mark_as_code(struct pattern *pattern, size_t first_mark, size_t end_mark)
{
	for (size_t i = first_mark; i < end_mark; i++)
		pattern->marks[i].is_code = true;
}

static void mark_word(struct pattern *pattern, const struct shell_word *word)
{
	mark_as_code(pattern, word->first_mark, word->end_mark);
}

static bool is_option(const struct shell_word *word)
{
	return *word->text == '-' || *word->text == '+';
}

/* Whether a word is surely a script's file, so that all after it are plain arguments. */
static bool is_script_file(const struct shell_word *word, const struct shell_word *program)
{
	if (is_option(word) || strncmp(word->text, "/dev/", strlen("/dev/")) == 0)
		return false;
	if (strpbrk(word->text, "./"))
		return strncmp(word[-1].text, "--", 2) != 0;
	return word == program + 1 && !word->expands && word->first_mark == word->end_mark;
}

/* Returns false if the word cannot be told from an option's value, so the script may yet follow. */
static bool take_script(struct pattern *pattern, const struct shell_word *word, bool of_shell)
{
	/* Any variable may hold an item, and a script may pass its arguments on as code. */
	if (word->expands)
		mark_as_code(pattern, 0, of_shell ? pattern->count : word->end_mark);
	if (of_shell && is(RUNS_ARGUMENTS, word->text))
		mark_as_code(pattern, 0, pattern->count);
	mark_word(pattern, word);
	return is(ONLY_A_SCRIPT, word->text);
}

static bool announces_script(const struct shell_word *word, enum kind kind)
{
	if (kind == INTERPRETER)
		return is(INTERPRETER_OPTION, word->text);
	if (is_option(word))
		return strchr(word->text, 'c') || word->expands;
	return *word->text == '$' || *word->text == '_';
}

/* Returns whether the program reads its script from a file. */
static bool follow_arguments(struct pattern *pattern, const struct shell_word *program,
			     const struct shell_word *end, enum kind kind)
{
	bool awaited = false, found = false;

	for (const struct shell_word *word = program + 1; word < end; word++) {
		if (is_option(word) || strpbrk(word->text, BLANKS))
			mark_word(pattern, word);
		if (awaited && !is_option(word)) {
			found = take_script(pattern, word, kind != INTERPRETER);
			awaited = !found;
		} else if (!found && kind != SHELL_STARTER && is_script_file(word, program)) {
			return true;
		} else if (!found || is_option(word)) {
			awaited |= announces_script(word, kind);
		}
	}
	return false;
}

static void follow_awk(struct pattern *pattern, const struct shell_word *word,
		       const struct shell_word *end)
{
	for (word++; word < end && strncmp(word->text, "-f", 2) != 0; word++) {
		if (word + 1 < end && (!strcmp(word->text, "-v") || !strcmp(word->text, "-F")))
			word++;
		else if (!is_option(word) && take_script(pattern, word, false))
			return;
	}
}

void find_code(struct pattern *pattern, const struct simple_command *command)
{
	bool named = false, after_env = false;

	for (size_t i = 0; i < command->count; i++) {
		const struct shell_word *word = &command->words[i];
		const struct shell_word *end = command->words + command->count;
		/* A program whose name is a variable or a placeholder may be any. */
		bool unknown = !named && (!strcmp(word->text, "_") ||
					  (*word->text == '$' && !strchr(word->text, '/')));

		named |= !strchr(word->text, '=');
		if (is(EVALUATOR, word->text) || (after_env && is(SPLIT_OPTION, word->text))) {
			mark_as_code(pattern, 0, pattern->count);
		} else if (unknown || is(SHELL, word->text)) {
			if (!follow_arguments(pattern, word, end, SHELL) && command->after_pipe)
				mark_as_code(pattern, 0, word->first_mark);
		} else if (is(SHELL_STARTER, word->text)) {
			follow_arguments(pattern, word, end, SHELL_STARTER);
		} else if (is(INTERPRETER, word->text)) {
			follow_arguments(pattern, word, end, INTERPRETER);
		} else if (is(AWK, word->text)) {
			follow_awk(pattern, word, end);
		} else if (i && is(SCRIPT_OPTION, word[-1].text) && strpbrk(word->text, BLANKS)) {
			mark_word(pattern, word); /* of a shell by any other name */
		}
		after_env = !strcmp(basename(word->text), "env") || (after_env && is_option(word));
	}
}
