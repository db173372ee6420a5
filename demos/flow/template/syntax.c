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

struct reader {
	struct pattern *pattern;
	const char *at;
	size_t mark; /* the next one */
	unsigned depth;
	bool in_backquotes, after_pipe, unsure;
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
	fputc(mark ? '_' : byte, draft->text);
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

/* Arithmetic and ${...} read what is put into them as syntax. */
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
	draft->expands = true;
	reader->unsure |= *next == '[' || (*next == '\'' && !quote);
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

static struct shell_word read_word(struct reader *reader, char closer)
{
	struct text text;
	struct draft draft = {text_open(&text), false};
	size_t first = reader->mark;

	while (!reader->unsure && *reader->at != closer &&
	       !strchr(BLANKS OPERATORS "<>", *reader->at))
		read_piece(reader, &draft, 0);
	return (struct shell_word){text_close(&text), first, reader->mark, draft.expands};
}

static void skip_redirection(struct reader *reader, char closer)
{
	reader->unsure |= strncmp(reader->at, "<<", 2) == 0;
	reader->at += strspn(reader->at, "<>&|");
	reader->at += strspn(reader->at, BLANKS);
	free(read_word(reader, closer).text);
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
	command->after_pipe = reader->after_pipe;
	find_code(reader->pattern, command);
	while (command->count)
		free(command->words[--command->count].text);
}

static void read_operator(struct reader *reader)
{
	const char *sign = reader->at++;

	if (*sign == '|' && sign[1] == '|')
		reader->at++;
	else if (*sign == '|')
		reader->after_pipe = true;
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
		} else if (byte == '<' || byte == '>') {
			skip_redirection(reader, closer);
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
	if (reader.unsure)
		mark_as_code(command, 0, command->count);
}
