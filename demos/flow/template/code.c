/*
 * Our own shell never parses an item, but a template may start a program that does. No list of its
 * options is kept: after any option that could announce a script, a placeholder counts as code
 * until a word has passed that can only be that script.
 */
#include <string.h>

#include "flow/template/shell.h"
#include "flow/template/syntax.h"

#define SHELLS "[a-z]{0,3}sh"
/* These join their arguments, or evaluate them, wherever they stand. */
#define EVALUATORS "eval|trap|alias|let|declare|typeset|ssh|rsh|mosh|watch|parallel"

static const char EVALUATOR[] = PROGRAM_NAMED(EVALUATORS);
static const char SHELL[] = PROGRAM_NAMED(SHELLS) "|^\\$(SHELL|BASH)";
static const char SHELL_STARTER[] = PROGRAM_NAMED("su|sg|runuser|flock|script");
static const char INTERPRETER[] =
	PROGRAM_NAMED("i?python|pypy|perl|raku|ruby|irb|node|nodejs|deno|php|lua|luajit|julia|R|"
		      "Rscript|octave|gnuplot|guile|expect");
static const char AWK[] = PROGRAM_NAMED("[gmn]?awk");
static const char STARTS_NOTHING[] = PROGRAM_NAMED("echo|[ef]?grep|cut|tee");

static const char ARITHMETIC_TEST[] = "^-(eq|ne|lt|le|gt|ge|v)$";
static const char RANGE_OR_SUBSCRIPT[] = "^[A-Za-z0-9_]+\\[.*]\\+?=|\\{(_\\.\\.|[^{}]*\\.\\._)";
static const char RUNS_ARGUMENTS[] =
	"(^|[^A-Za-z0-9_.-])(" SHELLS "|" EVALUATORS "|\\[\\[)([^A-Za-z0-9_.-]|$)|\\(\\(";

enum script_source {
	FROM_INPUT,
	FROM_ARGUMENT,
	FROM_FILE
};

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

/* Standard input, or the output of <(...). */
static bool is_pipe(const struct shell_word *word)
{
	return matches("^-$|^/dev/|^/proc/", word->text);
}

/* Whether a word is surely a script's file, so that all after it are plain arguments. */
static bool is_script_file(const struct shell_word *word, const struct shell_word *program)
{
	if (is_option(word))
		return false;
	if (strpbrk(word->text, "./") || !strcmp(word[-1].text, "-m"))
		return !matches("^--|^-[IWX]$", word[-1].text);
	return word == program + 1 && !word->expands && word->first_mark == word->end_mark;
}

/* Returns false if the word cannot be told from an option's value, so the script may yet follow. */
static bool take_script(struct pattern *pattern, const struct shell_word *word, bool of_shell)
{
	/* Any variable may hold an item, and a script may pass its arguments on as code. */
	if (word->expands)
		mark_as_code(pattern, 0, of_shell ? pattern->count : word->end_mark);
	if (of_shell && matches(RUNS_ARGUMENTS, word->text))
		mark_as_code(pattern, 0, pattern->count);
	mark_word(pattern, word);
	return matches("[^A-Za-z0-9_./-]", word->text);
}

static bool announces_script(const struct shell_word *word, const char *kind)
{
	if (kind == INTERPRETER)
		return matches("^-[A-Za-z0-9]*[ceEpr]$|^--eval$", word->text);
	if (is_option(word))
		return strchr(word->text, 'c') || word->expands;
	return *word->text == '$' || *word->text == '_';
}

static enum script_source follow_arguments(struct pattern *pattern,
					   const struct shell_word *program,
					   const struct shell_word *end, const char *kind)
{
	bool awaited = false, found = false, no_file = kind == SHELL_STARTER;

	for (const struct shell_word *word = program + 1; word < end; word++) {
		no_file |= is_pipe(word) || (kind == SHELL && matches("^-[a-z]*s", word->text));
		if (is_option(word) || strpbrk(word->text, BLANKS) || (!found && is_pipe(word)))
			mark_word(pattern, word);
		if (awaited && !is_option(word)) {
			found = take_script(pattern, word, kind != INTERPRETER);
			awaited = !found;
		} else if (!found && !no_file && is_script_file(word, program)) {
			return FROM_FILE;
		} else if (!found || is_option(word)) {
			awaited |= announces_script(word, kind);
		}
	}
	return found ? FROM_ARGUMENT : FROM_INPUT;
}

static enum script_source follow_awk(struct pattern *pattern, const struct shell_word *word,
				     const struct shell_word *end)
{
	for (word++; word < end; word++) {
		if (word + 1 < end && !strcmp(word->text, "-f") && is_pipe(word + 1)) {
			mark_word(pattern, word + 1);
			return FROM_INPUT;
		}
		if (strncmp(word->text, "-f", 2) == 0)
			return strcmp(word->text, "-f-") ? FROM_FILE : FROM_INPUT;
		if (word + 1 < end && matches("^-[vF]$", word->text))
			word++;
		else if (!is_option(word) && take_script(pattern, word, false))
			break;
	}
	return FROM_ARGUMENT;
}

/* Returns the kind of program that a word may be, or NULL. */
static const char *kind_of(const struct shell_word *word, bool is_first)
{
	static const char *const kinds[] = {EVALUATOR,   SHELL, SHELL_STARTER,
					    INTERPRETER, AWK,   NULL};
	const char *const *kind = kinds;

	/* A program whose name is a variable or a placeholder may be any. */
	if (is_first && matches("^(_|\\.|source|\\$[^/]*)$", word->text))
		return SHELL;
	while (*kind && !matches(*kind, word->text))
		kind++;
	return *kind;
}

bool find_code(struct pattern *pattern, const struct simple_command *command)
{
	bool named = false, after_env = false, after_xargs = false, evaluates = false;

	for (size_t i = 0; i < command->count; i++) {
		const struct shell_word *word = &command->words[i];
		const struct shell_word *end = command->words + command->count;
		const char *kind = kind_of(word, !named);
		enum script_source source = FROM_FILE;

		if (matches(RANGE_OR_SUBSCRIPT, word->text))
			mark_word(pattern, word);
		if (command->in_test && word + 1 < end && matches(ARITHMETIC_TEST, word->text)) {
			mark_as_code(pattern, word[i ? -1 : 0].first_mark, word[1].end_mark);
			evaluates = true;
		}
		if (i && matches(STARTS_NOTHING, command->words->text))
			continue;
		if (kind == EVALUATOR || (after_env && matches("^-[a-z]*S|^--s", word->text)))
			mark_as_code(pattern, 0, pattern->count);
		else if (kind)
			source = kind == AWK ? follow_awk(pattern, word, end)
					     : follow_arguments(pattern, word, end, kind);
		else if (i && matches("^-[A-Za-z]*c$|^--command$", word[-1].text) &&
			 strpbrk(word->text, BLANKS))
			mark_word(pattern, word); /* of a shell by any other name */
		/* xargs may put its input into a script, and a shell's script may run its input. */
		if (kind != SHELL_STARTER && source != FROM_FILE &&
		    (source == FROM_INPUT || kind == SHELL || after_xargs))
			mark_as_code(pattern, 0, command->input_marks);
		named |= !strchr(word->text, '=');
		after_xargs |= !strcmp(basename(word->text), "xargs");
		after_env = !strcmp(basename(word->text), "env") || (after_env && is_option(word));
	}
	return evaluates;
}
