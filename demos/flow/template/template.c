#include "flow/template/template.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/shell.h"
#include "flow/template/syntax.h"

static const char LIKE_SH[] = PROGRAM_NAMED("sh|r?bash|d?ash|zsh|[lmo]?ksh|yash|posh");

static struct pattern parse_command(const char *text, const struct fields *fields)
{
	struct pattern pattern = pattern_parse(text, fields);

	classify_placeholders(&pattern);
	pattern_drop_strays(&pattern, fields);
	return pattern;
}

bool check_syntax(const char *command, const char *shell, const char *file, size_t line,
		  struct problem *problem)
{
	return !loses_status(command, shell) ||
	       problem_at(problem, file, line,
			  "sh takes &> for & and >, and would lose the exit status; write "
			  "> FILE 2>&1, or have bash run it, as with --shell bash");
}

struct command_template template_compile(const char *text, const struct fields *fields,
					 const char *shell)
{
	struct command_template command = {parse_command(text, fields), shell};
	struct pattern *pattern = &command.pattern;
	struct problem problem;

	if (!check_syntax(text, shell, "--command", 0, &problem))
		fail("%s", problem.text);
	if (!pattern->count && fields->count) {
		char *longer = xasprintf("%s {}", text);

		pattern_free(pattern);
		*pattern = parse_command(longer, fields);
		free(longer);
		if (!pattern->count || matches("(^|[^\\])[;&|\n][ \t]*$", text))
			fail("--command has no placeholder, and does not end where an argument "
			     "could follow; expected {} in it");
	}
	if (shell && !matches(LIKE_SH, shell)) /* we do not know how to quote for it */
		mark_as_code(pattern, 0, pattern->count);

	char *bare = xstrdup(pattern->text);

	for (size_t i = 0; i < pattern->count; i++)
		memset(bare + pattern->marks[i].start, '_',
		       pattern->marks[i].end - pattern->marks[i].start);
	if (!shell && needs_shell(bare))
		command.shell = "/bin/sh";
	free(bare);
	return command;
}

/* In every language. The UTF-8 that begins with 0xe2 has quotes and line ends among its signs. */
static bool is_plain_value(const char *value)
{
	return matches("^[A-Za-z0-9_./\x80-\xe1\xe3-\xff-]+$", value);
}

char *template_unsafe_value(const struct command_template *command, const struct job_values *job)
{
	char *unsafe = NULL;

	for (size_t i = 0; !unsafe && i < command->pattern.count; i++) {
		const struct placeholder *mark = &command->pattern.marks[i];
		char **values = mark->is_code ? placeholder_values(mark, job) : NULL;

		for (char **value = values; !unsafe && value && *value; value++)
			if (!is_plain_value(*value))
				unsafe = xstrdup(*value);
		words_free(values);
	}
	return unsafe;
}

static void extend(char **word, const char *text, size_t length)
{
	char *longer = xasprintf("%s%.*s", *word ? *word : "", (int)length, text);

	free(*word);
	*word = longer;
}

static void end_word(struct words *words, char **word)
{
	if (*word)
		words_add(words, *word);
	*word = NULL;
}

static char **plain_arguments(const struct pattern *pattern, const struct job_values *job)
{
	struct words words = {0};
	char *word = NULL;

	for (size_t at = 0, next = 0; pattern->text[at];) {
		const struct placeholder *mark = &pattern->marks[next];
		const char *text = pattern->text + at;

		if (next < pattern->count && at == mark->start) {
			char **values = placeholder_values(mark, job);

			for (char **value = values; *value; value++) {
				if (value > values)
					end_word(&words, &word);
				extend(&word, *value, strlen(*value));
			}
			words_free(values);
			at = mark->end;
			next++;
		} else if (strchr(BLANKS, *text)) {
			end_word(&words, &word);
			at++;
		} else {
			extend(&word, text, strcspn(text, BLANKS "{"));
			at += strcspn(text, BLANKS "{");
		}
	}
	end_word(&words, &word);
	return words.list;
}

/* The text before a placeholder. A last $ or \ must not act on the value that follows. */
static void put_lead(FILE *script, const char *text, size_t length, char quote)
{
	size_t dollars = length && text[length - 1] == '$', backslashes = 0;

	while (backslashes + dollars < length && text[length - dollars - backslashes - 1] == '\\')
		backslashes++;

	/* An even run of dollars is the shell's $$. */
	bool active = dollars ? backslashes % 2 == 0 && (length < 2 || text[length - 2] != '$')
			      : backslashes % 2;

	fwrite(text, 1, length - dollars, script);
	fputs(active && quote != '\'' ? "\\" : "", script);
	fputs(dollars ? "$" : "", script);
}

/* With `values`, the value joins them and the script gets a variable. Otherwise it is quoted. */
static void put_value(FILE *script, const struct placeholder *mark, const char *value,
		      struct words *values)
{
	const char quote[] = {mark->quote, '\0'};

	if (mark->is_code || (!values && is_plain_word(value))) {
		fputs(value, script);
	} else if (values) {
		words_add(values, xstrdup(value));
		fprintf(script, "%s\"${wpool_%zu}\"%s", quote, values->count, quote);
	} else {
		fputs(quote, script);
		put_word(script, value);
		fputs(quote, script);
	}
}

static char *fill_script(const struct pattern *pattern, const struct job_values *job,
			 struct words *values)
{
	struct text text;
	FILE *script = text_open(&text);
	size_t done = 0;

	for (size_t i = 0; i < pattern->count; i++) {
		const struct placeholder *mark = &pattern->marks[i];
		char **own = placeholder_values(mark, job);

		put_lead(script, pattern->text + done, mark->start - done, mark->quote);
		for (char **value = own; *value; value++) {
			fputs(value > own ? " " : "", script);
			put_value(script, mark, *value, values);
		}
		words_free(own);
		done = mark->end;
	}
	fputs(pattern->text + done, script);
	return text_close(&text);
}

char **template_arguments(const struct command_template *command, const struct job_values *job)
{
	if (!command->shell)
		return plain_arguments(&command->pattern, job);

	struct words values = {0}, words = {0};
	char *body = fill_script(&command->pattern, job, &values);
	struct text text;
	FILE *script = text_open(&text);

	for (size_t i = 1; i <= values.count; i++)
		fprintf(script, "wpool_%zu=${%zu}; ", i, i);
	fprintf(script, "%s%s", values.count ? "set --; " : "", body);
	words_add(&words, xstrdup(command->shell));
	words_add(&words, xstrdup("-c"));
	words_add(&words, text_close(&text));
	if (values.count)
		words_add(&words, xstrdup(basename(command->shell)));
	for (size_t i = 0; i < values.count; i++)
		words_add(&words, values.list[i]);
	free(values.list);
	free(body);
	return words.list;
}

char *template_line(const struct command_template *command, const struct job_values *job)
{
	/* Quotes do not protect a value within backquotes. */
	if (command->shell && !strchr(command->pattern.text, '`'))
		return fill_script(&command->pattern, job, NULL);

	char **arguments = template_arguments(command, job), *line = words_quoted(arguments);

	words_free(arguments);
	return line;
}
