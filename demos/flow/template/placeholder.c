#include "flow/template/placeholder.h"

#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/shell.h"

static int folded(char letter)
{
	return letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

size_t field_named(const struct fields *fields, const char *name, size_t length)
{
	size_t found = 0;

	for (size_t i = 0; fields->names && i < fields->count; i++) {
		const char *own = fields->names[i];
		size_t same = 0;

		while (same < length && folded(own[same]) == folded(name[same]))
			same++;
		if (same == length && !own[same] && (!found || !strncmp(own, name, length)))
			found = i + 1;
	}
	return found;
}

/* The field that a name or a number means, or 0. */
static long find_field(const char *name, size_t length, const struct fields *fields)
{
	long count = (long)fields->count, number = (long)field_named(fields, name, length);
	size_t sign = *name == '-';

	if (!number && sign + strspn(name + sign, "0123456789") == length)
		number = strtol(name, NULL, 10);
	if (number > count || number < -count)
		return 0;
	return number < 0 && (fields->names || fields->has_row) ? count + 1 + number : number;
}

/* After a $, names are the shell's: ${#} and ${1}. */
static void read_mark(struct placeholder *mark, const char *text, const struct fields *fields)
{
	static const char *const suffixes[] = {"", ".", "/", "/.", "//"};
	const char *inside = text + mark->start + 1;
	size_t length = mark->end - mark->start - 2;
	bool after_dollar = mark->start && inside[-2] == '$';

	if (length == 1 && (*inside == '%' || (*inside == '#' && !after_dollar))) {
		mark->part = *inside == '#' ? JOB_NUMBER : SLOT_NUMBER;
		return;
	}
	for (mark->part = WHOLE; mark->part <= FOLDER; mark->part++) {
		size_t tail = strlen(suffixes[mark->part]);

		if (tail > length ||
		    memcmp(inside + length - tail, suffixes[mark->part], tail) != 0)
			continue;
		if (tail == length) {
			mark->field = fields->has_row ? (long)fields->count + 1 : 0;
			return;
		}
		mark->field = after_dollar ? 0 : find_field(inside, length - tail, fields);
		if (mark->field)
			return;
	}
	mark->part = STRAY;
}

struct pattern pattern_parse(const char *text, const struct fields *fields)
{
	struct pattern pattern = {.text = xstrdup(text)};
	size_t capacity = 0;

	for (const char *at = text; (at = strchr(at, '{')); at++) {
		size_t length = strcspn(at + 1, "{}"), start = (size_t)(at - text);
		struct placeholder mark = {.start = start, .end = start + length + 2};

		if (at[1 + length] != '}')
			continue;
		read_mark(&mark, text, fields);
		if (mark.part == STRAY && !is_stray(text, &mark))
			continue;
		pattern.marks = xgrow(pattern.marks, &capacity, pattern.count + 1, sizeof(mark));
		pattern.marks[pattern.count++] = mark;
	}
	return pattern;
}

bool pattern_has(const struct pattern *pattern, enum path_part part)
{
	for (size_t i = 0; i < pattern->count; i++)
		if (pattern->marks[i].part == part)
			return true;
	return false;
}

void pattern_free(struct pattern *pattern)
{
	free(pattern->text);
	free(pattern->marks);
}

static char *part_of(const char *whole, enum path_part part)
{
	char *copy = xstrdup(whole), *path = copy;

	if (part == FOLDER)
		path = dirname(copy);
	else if ((part == FILE_NAME || part == BARE_NAME) && *copy)
		path = basename(copy);
	/* As the utilities do. */
	path += (part == FOLDER || part == FILE_NAME) && !strcmp(path, "//");

	char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
	     *dot = strrchr(name, '.');

	/* The dots that begin a name, as in .profile, start no extension. */
	if ((part == BARE_PATH || part == BARE_NAME) && dot && dot > name + strspn(name, "."))
		*dot = '\0';
	path = xstrdup(path);
	free(copy);
	return path;
}

char **placeholder_values(const struct placeholder *mark, const struct job_values *job)
{
	long count = (long)words_count(job->fields);
	struct words values = {0};

	if (mark->part >= JOB_NUMBER)
		words_add(&values,
			  xasprintf("%zu", mark->part == JOB_NUMBER ? job->number : job->slot));
	for (long i = 0; mark->part < JOB_NUMBER && i < count; i++)
		if (!mark->field || mark->field == i + 1 || mark->field == i - count)
			words_add(&values, part_of(job->fields[i], mark->part));
	return values.list;
}

char *pattern_fill(const struct pattern *pattern, const struct job_values *job)
{
	struct text text;
	FILE *stream = text_open(&text);
	size_t done = 0;

	for (size_t i = 0; i < pattern->count; i++) {
		const struct placeholder *mark = &pattern->marks[i];
		char **values = placeholder_values(mark, job);

		fwrite(pattern->text + done, 1, mark->start - done, stream);
		put_joined(stream, values, ' ');
		words_free(values);
		done = mark->end;
	}
	fputs(pattern->text + done, stream);
	return text_close(&text);
}
