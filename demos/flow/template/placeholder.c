#include "flow/template/placeholder.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/shell.h"

/* The field, from 1, that a name or a number means; or 0. */
static size_t find_field(const char *name, size_t length, const struct fields *fields)
{
	for (size_t i = 0; fields->names && i < fields->count; i++)
		if (strlen(fields->names[i]) == length && !strncmp(name, fields->names[i], length))
			return i + 1;
	for (size_t i = 0; fields->names && i < fields->count; i++)
		if (strlen(fields->names[i]) == length &&
		    !strncasecmp(name, fields->names[i], length))
			return i + 1;

	size_t number = strspn(name, "0123456789") == length ? strtoul(name, NULL, 10) : 0;

	return number <= fields->count ? number : 0;
}

/* `inside` is what stands between the braces. After a $, names are the shell's: ${#} and ${1}. */
static bool read_mark(struct placeholder *mark, const char *inside, size_t length,
		      bool after_dollar, const struct fields *fields)
{
	static const char *const suffixes[] = {"", ".", "/", "/.", "//"};

	if (length == 1 && (*inside == '%' || (*inside == '#' && !after_dollar))) {
		mark->part = *inside == '#' ? JOB_NUMBER : SLOT_NUMBER;
		mark->end_field = 1;
		return true;
	}
	for (mark->part = WHOLE; mark->part <= FOLDER; mark->part++) {
		size_t tail = strlen(suffixes[mark->part]);

		if (tail > length ||
		    memcmp(inside + length - tail, suffixes[mark->part], tail) != 0)
			continue;
		if (tail == length) {
			mark->first_field = fields->names ? fields->count : 0;
			mark->end_field = fields->count + (fields->names != NULL);
			return true;
		}
		mark->end_field = after_dollar ? 0 : find_field(inside, length - tail, fields);
		if (mark->end_field) {
			mark->first_field = mark->end_field - 1;
			return true;
		}
	}
	return false;
}

struct pattern pattern_parse(const char *text, const struct fields *fields)
{
	struct pattern pattern = {.text = xstrdup(text)};
	size_t capacity = 0;

	for (const char *at = text; (at = strchr(at, '{')); at++) {
		size_t length = strcspn(at + 1, "{}"), start = (size_t)(at - text);
		struct placeholder mark = {.start = start, .end = start + length + 2};

		if (at[1 + length] != '}' ||
		    !read_mark(&mark, at + 1, length, start && at[-1] == '$', fields))
			continue;
		pattern.marks = xgrow(pattern.marks, &capacity, pattern.count + 1, sizeof(mark));
		pattern.marks[pattern.count++] = mark;
	}
	return pattern;
}

void pattern_free(struct pattern *pattern)
{
	free(pattern->text);
	free(pattern->marks);
}

char *placeholder_value(const struct placeholder *mark, size_t field, const struct job_values *job)
{
	if (mark->part >= JOB_NUMBER)
		return xasprintf("%zu", mark->part == JOB_NUMBER ? job->number : job->slot);

	enum path_part part = mark->part;
	char *copy = xstrdup(job->fields[field]), *path = copy;

	if (part == FOLDER)
		path = dirname(copy);
	else if ((part == FILE_NAME || part == BARE_NAME) && *copy)
		path = basename(copy);
	path += (part == FOLDER || part == FILE_NAME) &&
		!strcmp(path, "//"); /* as the utilities do */

	char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
	     *dot = strrchr(name, '.');

	/* The dots that begin a name, as in .profile, start no extension. */
	if ((part == BARE_PATH || part == BARE_NAME) && dot && dot > name + strspn(name, "."))
		*dot = '\0';
	path = xstrdup(path);
	free(copy);
	return path;
}

char *pattern_fill(const struct pattern *pattern, const struct job_values *job)
{
	struct text text;
	FILE *stream = text_open(&text);
	size_t done = 0;

	for (size_t i = 0; i < pattern->count; i++) {
		const struct placeholder *mark = &pattern->marks[i];

		fwrite(pattern->text + done, 1, mark->start - done, stream);
		for (size_t field = mark->first_field; field < mark->end_field; field++) {
			char *value = placeholder_value(mark, field, job);

			fprintf(stream, "%s%s", field > mark->first_field ? " " : "", value);
			free(value);
		}
		done = mark->end;
	}
	fputs(pattern->text + done, stream);
	return text_close(&text);
}
