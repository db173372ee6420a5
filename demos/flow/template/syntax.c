/* A reader of the shell's syntax. Where it is not sure, every placeholder counts as code. */
#include "flow/template/syntax.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/shell.h"

#define OPERATORS ";&|()\n"

enum {
	MAX_NESTING = 64
};

static const char PLAIN_SH[] = PROGRAM_NAMED("sh|dash|ash");

struct reader {
	struct pattern *pattern;
	const char *at;
	size_t mark;        /* the next one */
	size_t input_marks; /* those before the last pipe */
	unsigned depth;
	bool in_backquotes, in_test, evaluates, unsure;
	bool in_plain_sh, loses_status;
};

/* The word that is being read. */
struct draft {
	FILE *text;
	bool expands;
};

static void read_commands(struct reader *reader, char closer);
static void read_until(struct reader *reader, struct draft *draft, char closer);

static struct placeholder *mark_here(const struct reader *reader)
{
	struct pattern *pattern = reader->pattern;

	if (reader->mark == pattern->count ||
	    pattern->text + pattern->marks[reader->mark].start != reader->at)
		return NULL;
	return &pattern->marks[reader->mark];
}

/* Step over one byte, or over one placeholder, which is returned. */
static struct placeholder *step(struct reader *reader)
{
	struct placeholder *mark = mark_here(reader);

	reader->at = mark ? reader->pattern->text + mark->end : reader->at + (*reader->at != '\0');
	reader->mark += mark != NULL;
	return mark;
}

static void read_literal(struct reader *reader, struct draft *draft, char quote)
{
	char byte = *reader->at;
	struct placeholder *mark = step(reader);

	if (mark)
		mark->quote = quote;
	fputc(mark && mark->part != STRAY ? '_' : byte, draft->text);
}

static void read_escape(struct reader *reader, struct draft *draft, char quote)
{
	reader->unsure |= reader->in_backquotes;
	reader->at++;

	struct placeholder *mark = mark_here(reader);

	if (mark && !quote)
		mark->is_void = true;
	if (*reader->at == '\n')
		reader->at++;
	else if (*reader->at)
		read_literal(reader, draft, quote);
}

/* Arithmetic, ${...} and $'...' read what is put into them as syntax. */
static void read_evaluated(struct reader *reader, struct draft *draft, char closer)
{
	size_t first = reader->mark;

	read_until(reader, draft, closer);
	mark_as_code(reader->pattern, first, reader->mark);
}

static void read_dollar(struct reader *reader, struct draft *draft, char quote)
{
	const char *next = ++reader->at;

	fputc('$', draft->text);
	if (mark_here(reader))
		return;
	if (*next == '\'' && !quote) {
		reader->at++;
		read_evaluated(reader, draft, '\'');
		reader->unsure |= reader->at[-2] == '\\'; /* only some shells end it there */
		return;
	}
	draft->expands = true;
	reader->unsure |= *next == '[';
	reader->evaluates |= matches("^\\(\\([^)]*[A-Za-z]", next);
	reader->at += *next == '(' || *next == '{' || *next == '$' || *next == '#';
	if (*next == '{' || (*next == '(' && next[1] == '('))
		read_evaluated(reader, draft, *next == '{' ? '}' : ')');
	else if (*next == '(')
		read_commands(reader, ')');
}

/* One byte, placeholder, quotation or substitution of a word. */
static void read_piece(struct reader *reader, struct draft *draft, char quote)
{
	char byte = *reader->at;

	if (quote == '\'' || !strchr(quote ? "\\$`" : "\\$`\"'", byte)) {
		read_literal(reader, draft, quote);
	} else if (byte == '\\') {
		read_escape(reader, draft, quote);
	} else if (byte == '$') {
		read_dollar(reader, draft, quote);
	} else if (*reader->at++ == '`') {
		reader->unsure |= reader->in_backquotes;
		reader->in_backquotes = draft->expands = true;
		fputc('$', draft->text);
		read_commands(reader, '`');
		reader->in_backquotes = false;
	} else {
		read_until(reader, draft, byte);
	}
}

/* For the loop of a nested construct: whether it goes on. Steps over its closer. */
static bool is_open(struct reader *reader, char closer)
{
	reader->unsure |= reader->depth > MAX_NESTING || (!*reader->at && closer);
	if (reader->unsure || !*reader->at)
		return false;
	if (*reader->at != closer)
		return true;
	reader->at++;
	return false;
}

static void read_until(struct reader *reader, struct draft *draft, char closer)
{
	reader->depth++;
	while (is_open(reader, closer)) {
		if (closer == ')' && *reader->at == '(') {
			reader->at++;
			read_until(reader, draft, ')');
		} else {
			read_piece(reader, draft, (char)(strchr("\"'", closer) ? closer : 0));
		}
	}
	reader->depth--;
}

static bool at_process_substitution(const struct reader *reader)
{
	return *reader->at && strchr("<>", *reader->at) && reader->at[1] == '(';
}

static struct shell_word read_word(struct reader *reader, char closer)
{
	struct text text;
	struct draft draft = {text_open(&text), false};
	size_t first = reader->mark;

	if (at_process_substitution(reader)) {
		if (*reader->at == '>')
			reader->input_marks = reader->mark;
		reader->at += 2;
		fputs("/dev/fd/63", draft.text);
		read_commands(reader, ')');
	}
	while (!reader->unsure && *reader->at != closer &&
	       !strchr(BLANKS OPERATORS "<>", *reader->at))
		read_piece(reader, &draft, 0);
	return (struct shell_word){text_close(&text), first, reader->mark, draft.expands};
}

static void read_redirection(struct reader *reader, char closer)
{
	bool is_string = strncmp(reader->at, "<<<", 3) == 0, is_input = *reader->at == '<';

	reader->unsure |= !is_string && strncmp(reader->at, "<<", 2) == 0;
	reader->at += strspn(reader->at, "<>&|");
	reader->at += strspn(reader->at, BLANKS);

	bool is_file = !is_string && !at_process_substitution(reader);
	struct shell_word word = read_word(reader, closer);

	if (is_input && !is_file && (word.expands || word.first_mark < word.end_mark))
		reader->input_marks = reader->mark;
	for (size_t i = word.first_mark; is_file && i < word.end_mark; i++)
		reader->pattern->marks[i].is_target = true;
	free(word.text);
}

static void skip_comment(struct reader *reader)
{
	reader->unsure |= reader->in_backquotes;
	while (*reader->at && *reader->at != '\n') {
		struct placeholder *mark = step(reader);

		if (mark)
			mark->is_void = true;
	}
}

static void add_word(struct reader *reader, struct simple_command *command, char closer)
{
	struct shell_word word = read_word(reader, closer);

	/* Its patterns end in brackets that close nothing. */
	reader->unsure |= closer == ')' && strcmp(word.text, "case") == 0;
	reader->in_test |= strcmp(word.text, "[[") == 0;
	for (size_t i = word.first_mark; !word.expands && i < word.end_mark; i++)
		reader->pattern->marks[i].is_assigned = matches("^[A-Za-z_0-9]+=", word.text);
	if (*reader->at && strchr("<>", *reader->at) &&
	    !word.text[strspn(word.text, "0123456789")]) {
		free(word.text); /* the descriptor of a redirection */
		return;
	}
	command->words =
		xgrow(command->words, &command->capacity, command->count + 1, sizeof(word));
	command->words[command->count++] = word;
}

static void end_command(struct reader *reader, struct simple_command *command)
{
	const struct shell_word *words = command->words;

	command->input_marks = reader->input_marks;
	command->in_test = reader->in_test;
	if (reader->pattern->count)
		reader->evaluates |= find_code(reader->pattern, command);
	for (size_t i = 0; i < command->count; i++) {
		reader->in_test &= strcmp(words[i].text, "]]") != 0;
		if (i >= 2 && matches("^-[a-z]*c$", words[i - 1].text))
			reader->loses_status |= loses_status(words[i].text, words[i - 2].text);
	}
	while (command->count)
		free(command->words[--command->count].text);
}

static void read_operator(struct reader *reader)
{
	const char *sign = reader->at++;

	if (strchr("|&", *sign) && sign[1] == *sign)
		reader->at++;
	else if (*sign == '|')
		reader->input_marks = reader->mark;
	reader->unsure |= strncmp(sign, "((", 2) == 0;
	if (*sign == '(')
		read_commands(reader, ')');
}

static void read_commands(struct reader *reader, char closer)
{
	struct simple_command command = {0};

	reader->depth++;
	while (is_open(reader, closer)) {
		char byte = *reader->at;

		if (strchr(BLANKS, byte)) {
			reader->at++;
		} else if (byte == '#') {
			skip_comment(reader);
		} else if (strncmp(reader->at, "&>", 2) == 0) {
			reader->loses_status |= reader->in_plain_sh;
			read_redirection(reader, closer);
		} else if ((byte == '<' || byte == '>') && !at_process_substitution(reader)) {
			read_redirection(reader, closer);
		} else if (strchr(OPERATORS, byte)) {
			end_command(reader, &command);
			read_operator(reader);
		} else {
			add_word(reader, &command, closer);
		}
	}
	end_command(reader, &command);
	free(command.words);
	reader->depth--;
}

void classify_placeholders(struct pattern *command)
{
	struct reader reader = {.pattern = command, .at = command->text};

	read_commands(&reader, '\0');
	for (size_t i = 0; i < command->count; i++) {
		struct placeholder *mark = &command->marks[i];

		mark->is_code |= reader.unsure || (reader.evaluates && mark->is_assigned);
		if (i >= reader.mark && mark->part == STRAY)
			mark->quote = '\''; /* it was not reached, and may be in quotes */
	}
}

bool loses_status(const char *command, const char *shell)
{
	if (!strstr(command, "&>"))
		return false;

	struct reader reader = {.pattern = &(struct pattern){0},
				.at = command,
				.in_plain_sh = !shell || matches(PLAIN_SH, shell)};

	read_commands(&reader, '\0');
	return reader.loses_status || (reader.in_plain_sh && strstr(reader.at, "&>"));
}
