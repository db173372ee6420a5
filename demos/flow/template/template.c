#include "flow/template/template.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/shell.h"
#include "flow/template/syntax.h"

static struct pattern parse_command(const char *text, const struct fields *fields)
{
	struct pattern pattern = pattern_parse(text, fields);
	size_t kept = 0;

	classify_placeholders(&pattern);
	for (size_t i = 0; i < pattern.count; i++)
		if (!pattern.marks[i].is_void)
			pattern.marks[kept++] = pattern.marks[i];
	pattern.count = kept;
	return pattern;
}

struct command_template template_compile(const char *text, const struct fields *fields)
{
	struct pattern pattern = parse_command(text, fields);

	if (!pattern.count) {
		char *longer = xasprintf("%s {}", text);
		size_t end = strlen(text);

		while (end && strchr(BLANKS, text[end - 1]))
			end--;
		pattern_free(&pattern);
		pattern = parse_command(longer, fields);
		free(longer);
		if (!pattern.count ||
		    (end && strchr(";&|\n", text[end - 1]) && (end < 2 || text[end - 2] != '\\')))
			fail("--command has no placeholder, and does not end where an argument "
			     "could "
			     "follow; expected {} in it");
	}

	char *bare = xstrdup(pattern.text);

	for (size_t i = 0; i < pattern.count; i++)
		memset(bare + pattern.marks[i].start, '_',
		       pattern.marks[i].end - pattern.marks[i].start);

	struct command_template command = {pattern, needs_shell(bare)};

	free(bare);
	return command;
}

char *template_unsafe_value(const struct command_template *command, const struct job_values *job)
{
	for (size_t i = 0; i < command->pattern.count; i++) {
		const struct placeholder *mark = &command->pattern.marks[i];

		for (size_t field = mark->first_field; mark->is_code && field < mark->end_field;
		     field++) {
			char *value = placeholder_value(mark, field, job);

			if (!is_plain_word(value))
				return value;
			free(value);
		}
	}
	return NULL;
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
			for (size_t field = mark->first_field; field < mark->end_field; field++) {
				char *value = placeholder_value(mark, field, job);

				if (field > mark->first_field)
					end_word(&words, &word);
				extend(&word, value, strlen(value));
				free(value);
			}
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

/* The text before a placeholder. A last $ or \ must not act on what takes the placeholder's place.
 */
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

/* With `values`, a value is added to them and the script gets a variable. Otherwise it is quoted.
 */
static void put_value(FILE *script, const struct placeholder *mark, char *value,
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
	free(value);
}

static char *fill_script(const struct pattern *pattern, const struct job_values *job,
			 struct words *values)
{
	struct text text;
	FILE *script = text_open(&text);
	size_t done = 0;

	for (size_t i = 0; i < pattern->count; i++) {
		const struct placeholder *mark = &pattern->marks[i];

		put_lead(script, pattern->text + done, mark->start - done, mark->quote);
		for (size_t field = mark->first_field; field < mark->end_field; field++) {
			fputs(field > mark->first_field ? " " : "", script);
			put_value(script, mark, placeholder_value(mark, field, job), values);
		}
		done = mark->end;
	}
	fputs(pattern->text + done, script);
	return text_close(&text);
}

char **template_arguments(const struct command_template *command, const struct job_values *job)
{
	if (!command->needs_shell)
		return plain_arguments(&command->pattern, job);

	struct words values = {0}, words = {0};
	char *body = fill_script(&command->pattern, job, &values);
	struct text text;
	FILE *script = text_open(&text);

	for (size_t i = 1; i <= values.count; i++)
		fprintf(script, "wpool_%zu=${%zu}; ", i, i);
	fprintf(script, "set --; %s", body);
	words_add(&words, xstrdup("/bin/sh"));
	words_add(&words, xstrdup("-c"));
	words_add(&words, text_close(&text));
	words_add(&words, xstrdup("sh"));
	for (size_t i = 0; i < values.count; i++)
		words_add(&words, values.list[i]);
	free(values.list);
	free(body);
	return words.list;
}

char *template_line(const struct command_template *command, const struct job_values *job)
{
	/* Quotes do not protect a value within backquotes. */
	if (command->needs_shell && !strchr(command->pattern.text, '`'))
		return fill_script(&command->pattern, job, NULL);

	char **arguments = template_arguments(command, job), *line = words_quoted(arguments);

	words_free(arguments);
	return line;
}
