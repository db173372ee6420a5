/*
 * Braces that name no field. If they were meant to, as {ouptut} was, all jobs would get the same
 * text in place of a value. But they may also belong to awk, to jq or to a regular expression.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/placeholder.h"
#include "flow/template/shell.h"

#define LETTER "A-Za-z_\x80-\xff"
#define SIGN "[-" LETTER "0-9./+#%:^]"
#define LONGEST_NAME 64 /* that is looked for before a brace */

/* Not {a,b}, {1..9} or { list; }, which are the shell's, and nothing with quotes or variables. */
static const char SIMPLE[] = "^\\{(" SIGN "(" SIGN "| )*| [" LETTER "0-9]+ )}$";
static const char RANGE[] = "\\.\\.-?[A-Za-z0-9]";
static const char STATEMENT[] = "^\\{ ?(printf?|next|nextfile|exit|getline|delete|last|[pdq])[ }]";
/* As before ${x}, curl's %{x}, git's @{u}, Go's {{x}}, Perl's $h{x} and TeX's \begin{x}. */
static const char OTHER_SYNTAX[] = "([%@{]|[$\\][A-Za-z]*)$";

static const char NAME[] = "^\\{ ?[" LETTER "]", NUMBER[] = "^\\{-?[1-9]";
static const char ONLY_SIGNS[] = "^\\{[0-9]*[./+#%]+}$";

bool is_stray(const char *text, const struct placeholder *mark)
{
	char *braces = xstrndup(text + mark->start, mark->end - mark->start);
	size_t first = mark->start > LONGEST_NAME ? mark->start - LONGEST_NAME : 0;
	char *before = xstrndup(text + first, mark->start - first);
	bool stray = matches(SIMPLE, braces) && !matches(RANGE, braces) &&
		     !matches(STATEMENT, braces) && !matches(OTHER_SYNTAX, before);

	free(before);
	free(braces);
	return stray;
}

/* Outside quotes, and in the name of a file that is written, braces mean nothing else. */
static bool is_mistake(const char *braces, char before, const struct placeholder *mark,
		       const struct fields *fields)
{
	if (!mark->quote || mark->is_target || matches(ONLY_SIGNS, braces))
		return true;
	if (matches(NAME, braces))
		return fields->names || (mark->quote == '"' && strchr("\"/_.-", before));
	/* A count in a regular expression follows what it repeats. */
	return matches(NUMBER, braces) && !isalnum((unsigned char)before) &&
	       !strchr(mark->quote == '"' ? "])" : "]).", before);
}

static _Noreturn void refuse(const char *braces, char quote, const struct fields *fields)
{
	const char *pair = quote == '"' ? "\"\"" : "''";
	struct text known;

	text_open(&known);
	if (fields->names && matches(NAME, braces)) {
		fputs("no column: the header has", known.stream);
		for (size_t i = 0; i < fields->count; i++)
			fprintf(known.stream, "%s '%s'", i ? "," : "", fields->names[i]);
	} else if (matches(NAME, braces)) {
		fputs("no column: names come from a .csv, or from --header :", known.stream);
	} else if (matches(NUMBER, braces) && !matches(ONLY_SIGNS, braces)) {
		fprintf(known.stream, "no value: a job has %zu%s", fields->count,
			fields->count == 1 ? ", unless --colsep splits it" : "");
	} else {
		fputs("no placeholder: those are {}, {.}, {/}, {/.}, {//}, {#} and {%}",
		      known.stream);
	}
	fail("%.60s is %.300s. To keep it as text, write {%s%.60s", braces, text_close(&known),
	     pair, braces + 1);
}

void pattern_drop_strays(struct pattern *pattern, const struct fields *fields)
{
	size_t kept = 0;

	if (matches("\\{-?[0-9]*=.*=}", pattern->text))
		fail("{= =} is Perl in GNU parallel, and is not supported; use {.}, {/} or {//}, "
		     "or "
		     "the shell, as in f={}; echo \"${f%%.gz}\"");
	for (size_t i = 0; i < pattern->count; i++) {
		struct placeholder mark = pattern->marks[i];
		char *braces = xstrndup(pattern->text + mark.start, mark.end - mark.start);

		if (mark.part == STRAY && !mark.is_void && fields->count &&
		    is_mistake(braces, pattern->text[mark.start - (mark.start > 0)], &mark, fields))
			refuse(braces, mark.quote, fields);
		if (mark.part != STRAY && !mark.is_void)
			pattern->marks[kept++] = mark;
		free(braces);
	}
	pattern->count = kept;
}
