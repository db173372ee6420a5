#include "flow/system/command.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/system/placeholder.h"

#define BLANKS " \t"
#define SHELL_SYNTAX "|&;<>()$`\\\"'*?[]#~{}!\n"

enum {
	MAX_NESTING = 64
};

/* Words that only a shell knows. Utilities such as echo and true also exist as programs. */
static const char *const shell_words[] = {
	".",    ":",      "alias", "bg",       "break",  "case",  "cd",      "command", "continue",
	"eval", "exec",   "exit",  "export",   "fg",     "for",   "getopts", "hash",    "if",
	"jobs", "local",  "read",  "readonly", "return", "set",   "shift",   "times",   "trap",
	"type", "ulimit", "umask", "unalias",  "unset",  "until", "wait",    "while",
};

static bool has_placeholder(const char *template)
{
	while (*template && !placeholder_at(template, NULL))
		template ++;
	return *template;
}

bool is_plain_word(const char *text)
{
	return !strpbrk(text, SHELL_SYNTAX BLANKS);
}

static bool needs_shell(const char *command, bool templated)
{
	const char *first = command + strspn(command, BLANKS);
	size_t length = strcspn(first, BLANKS);

	for (const char *at = command; (at = strpbrk(at, SHELL_SYNTAX));) {
		if (!templated || !placeholder_at(at, NULL))
			return true;
		at += placeholder_at(at, NULL);
	}
	for (size_t i = 0; i < COUNT_OF(shell_words); i++)
		if (strlen(shell_words[i]) == length && strncmp(first, shell_words[i], length) == 0)
			return true;
	return !length || memchr(first, '=', length);
}

static FILE *open_text(char **text, size_t *size)
{
	FILE *stream = open_memstream(text, size);

	if (!stream)
		fail_out_of_memory();
	return stream;
}

static void close_text(FILE *stream)
{
	if (ferror(stream) || fclose(stream) != 0)
		fail_out_of_memory();
}

char *fill_word(const char *word, size_t length, const char *item)
{
	if (!memchr(word, '{', length))
		return xstrndup(word, length);

	char *text;
	size_t size;
	FILE *stream = open_text(&text, &size);

	for (const char *at = word; at < word + length;) {
		enum placeholder which;
		size_t mark = placeholder_at(at, &which);
		char *piece = mark ? placeholder_value(which, item) : xstrndup(at, 1);

		fputs(piece, stream);
		free(piece);
		at += mark ? mark : 1;
	}
	close_text(stream);
	return text;
}

static char **split_words(const char *command, const char *item)
{
	char **words = xcalloc(strlen(command) / 2 + 3, sizeof(char *));
	size_t count = 0;

	for (const char *at = command; *(at += strspn(at, BLANKS));) {
		size_t length = strcspn(at, BLANKS);

		words[count++] = fill_word(at, length, item);
		at += length;
	}
	if (*item && !has_placeholder(command))
		words[count] = xstrdup(item);
	return words;
}

/*
 * What the shell is inside of, innermost last: ' or " for quotes, ` or ( for a command, and +
 * for arithmetic. This only decides how the item's variable is quoted. A wrong guess about some
 * rare syntax could split the item into words, but never run it.
 */
struct nesting {
	char open[MAX_NESTING];
	size_t depth;
};

static void enter(struct nesting *nesting, char what)
{
	if (nesting->depth + 1 < MAX_NESTING)
		nesting->open[++nesting->depth] = what;
}

/* Follow the syntax at the start of `at`. Returns how many bytes it takes. */
static size_t step_over(struct nesting *nesting, const char *at)
{
	char inside = nesting->open[nesting->depth];
	bool in_brackets = inside == '(' || inside == '+';

	if (in_brackets ? *at == ')' : *at == inside) {
		nesting->depth--;
		return 1;
	}
	if (inside == '\'')
		return 1;
	if (*at == '\\' && at[1])
		return 2;
	if (*at == '$' && at[1] == '(') {
		enter(nesting, at[2] == '(' ? '+' : '(');
		return 2;
	}
	if (*at == '(' && inside != '"')
		enter(nesting, inside == '+' ? '+' : '(');
	else if (*at == '`' || *at == '"' || (*at == '\'' && inside != '"'))
		enter(nesting, *at);
	return 1;
}

static void put_reference(FILE *script, const struct nesting *nesting, enum placeholder which)
{
	char inside = nesting->open[nesting->depth];

	if (inside == '\'')
		fprintf(script, "'\"${wpool_%d}\"'", which);
	else if (inside == '"' || inside == '+')
		fprintf(script, "${wpool_%d}", which);
	else
		fprintf(script, "\"${wpool_%d}\"", which);
}

/* The script for a template. Its arguments are the values of all placeholders. */
static char *script_for(const char *template)
{
	struct nesting nesting = {.depth = 0};
	char *script;
	size_t size;
	FILE *stream = open_text(&script, &size);

	for (int i = 0; i < PLACEHOLDERS; i++)
		fprintf(stream, "wpool_%d=$%d; ", i, i + 1);
	fputs("set --; ", stream);
	for (const char *at = template; *at;) {
		enum placeholder which;
		size_t length = placeholder_at(at, &which);

		if (length) {
			put_reference(stream, &nesting, which);
		} else {
			length = step_over(&nesting, at);
			fwrite(at, 1, length, stream);
		}
		at += length;
	}
	if (!has_placeholder(template)) {
		fputc(' ', stream);
		put_reference(stream, &nesting, WHOLE_ITEM);
	}
	close_text(stream);
	return script;
}

char **command_arguments(const char *command, const char *item)
{
	if (!needs_shell(command, *item))
		return split_words(command, item);

	char **words = xcalloc(5 + PLACEHOLDERS, sizeof(char *)), **next = words;

	*next++ = xstrdup("/bin/sh");
	*next++ = xstrdup("-c");
	*next++ = *item ? script_for(command) : xstrdup(command);
	*next++ = xstrdup("sh");
	for (enum placeholder which = WHOLE_ITEM; *item && which < PLACEHOLDERS; which++)
		*next++ = placeholder_value(which, item);
	return words;
}

void command_free(char **arguments)
{
	for (char **word = arguments; *word; word++)
		free(*word);
	free(arguments);
}

/* Patterns for what precedes a placeholder that a shell would parse. */
#define WORD_START "(^|[^[:alnum:]_.-])"
#define SHELL_DASH_C WORD_START "(ba|da|k|z|a)?sh +(-[a-z]+ +)*-[a-z]*c +"
#define OPEN_WORD "([^ '\"]|'[^']*'|\"[^\"]*\")*('[^']*|\"([^\"\\\\]|\\\\.)*)?"
#define EVAL WORD_START "eval .*"
#define OPEN_ARITHMETIC "\\$\\(\\(([^()]|\\([^()]*\\)?)*"

bool template_makes_code(const char *template)
{
	static const char pattern[] =
		"(" SHELL_DASH_C OPEN_WORD "|" EVAL "|" OPEN_ARITHMETIC ")\\{[/.]*\\}";
	char *filled = xasprintf("%s%s", template, has_placeholder(template) ? "" : " {}");
	regex_t regex;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
		fail_out_of_memory();

	bool found = regexec(&regex, filled, 0, NULL, 0) == 0;

	regfree(&regex);
	free(filled);
	return found;
}
