#include "flow/template/shell.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

#define SHELL_SYNTAX "|&;<>()$`\\\"'*?[]#~{}!\n"

/* Words that only a shell knows. Utilities such as echo and true also exist as programs. */
static const char *const shell_words[] = {
	".",    ":",      "alias", "bg",       "break",  "case",  "cd",      "command", "continue",
	"eval", "exec",   "exit",  "export",   "fg",     "for",   "getopts", "hash",    "if",
	"jobs", "local",  "read",  "readonly", "return", "set",   "shift",   "times",   "trap",
	"type", "ulimit", "umask", "unalias",  "unset",  "until", "wait",    "while",
};

bool matches(const char *expression, const char *text)
{
	static struct known {
		const char *expression;
		regex_t compiled;
		struct known *next;
	} * all;
	struct known *known = all;

	while (known && known->expression != expression)
		known = known->next;
	if (!known) {
		known = xmalloc(1, sizeof(*known));
		*known = (struct known){.expression = expression, .next = all};
		all = known;
		if (regcomp(&known->compiled, expression, REG_EXTENDED | REG_NOSUB))
			fail_out_of_memory();
	}
	return regexec(&known->compiled, text, 0, NULL, 0) == 0;
}

bool is_plain_word(const char *text)
{
	return *text && !strpbrk(text, SHELL_SYNTAX BLANKS);
}

void put_word(FILE *stream, const char *text)
{
	if (is_plain_word(text)) {
		fputs(text, stream);
		return;
	}
	fputc('\'', stream);
	for (; *text; text++) {
		if (*text == '\'')
			fputs("'\\'", stream);
		fputc(*text, stream);
	}
	fputc('\'', stream);
}

char *words_quoted(char *const *words)
{
	struct text text;
	FILE *stream = text_open(&text);

	for (size_t i = 0; words[i]; i++) {
		fputs(i ? " " : "", stream);
		put_word(stream, words[i]);
	}
	return text_close(&text);
}

bool needs_shell(const char *command)
{
	const char *first = command + strspn(command, BLANKS);
	size_t length = strcspn(first, BLANKS);

	for (size_t i = 0; i < COUNT_OF(shell_words); i++)
		if (strlen(shell_words[i]) == length && strncmp(first, shell_words[i], length) == 0)
			return true;
	return !length || memchr(first, '=', length) || strpbrk(command, SHELL_SYNTAX);
}

char **command_arguments(const char *command, const char *shell)
{
	struct words words = {0};

	if (shell)
		return words_copy((char *[]){(char *)shell, "-c", (char *)command}, 3);
	if (needs_shell(command))
		return words_copy((char *[]){"/bin/sh", "-c", (char *)command, "sh"}, 4);
	for (const char *at = command; *(at += strspn(at, BLANKS)); at += strcspn(at, BLANKS))
		words_add(&words, xstrndup(at, strcspn(at, BLANKS)));
	return words.list;
}

void words_add(struct words *words, char *word)
{
	words->list = xgrow(words->list, &words->capacity, words->count + 2, sizeof(char *));
	words->list[words->count++] = word;
	words->list[words->count] = NULL;
}

void put_joined(FILE *stream, char *const *list, char separator)
{
	for (size_t i = 0; list && list[i]; i++) {
		if (i)
			fputc(separator, stream);
		fputs(list[i], stream);
	}
}

char **words_copy(char *const *list, size_t count)
{
	char **copy = xcalloc(count + 1, sizeof(char *));

	for (size_t i = 0; i < count; i++)
		copy[i] = xstrdup(list[i]);
	return copy;
}

size_t words_count(char *const *list)
{
	size_t count = 0;

	while (list && list[count])
		count++;
	return count;
}

void words_free(char **list)
{
	for (char **word = list; word && *word; word++)
		free(*word);
	free(list);
}

FILE *text_open(struct text *text)
{
	text->stream = open_memstream(&text->bytes, &text->size);
	if (!text->stream)
		fail_out_of_memory();
	return text->stream;
}

char *text_close(struct text *text)
{
	if (ferror(text->stream) || fclose(text->stream) != 0)
		fail_out_of_memory();
	return xrealloc(text->bytes, text->size + 1, 1);
}
