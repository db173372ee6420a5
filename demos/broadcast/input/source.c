#include "broadcast/input/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "broadcast/input.h"
#include "common/alloc.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
	FIRST_BYTES = 1 << 20,
	SAMPLE_LINES = 1000
};

static bool check_read(const struct source *source, struct problem *problem)
{
	return (source->file && !ferror(source->file)) ||
	       problem_at(problem, source->name, 0, "cannot read: %s", strerror(errno));
}

static void keep_first_lines(struct source *source)
{
	source->first_lines = xmalloc(SAMPLE_LINES, sizeof *source->first_lines);
	for (const char *at = source->sample + source->sample_used;
	     *at && source->first_line_count < SAMPLE_LINES;) {
		size_t length = strcspn(at, "\r\n");

		if (at + length == source->sample + FIRST_BYTES && source->first_line_count)
			break; /* the sample has cut this line short */
		source->first_lines[source->first_line_count++] = xstrndup(at, length);
		at += length;
		at += *at == '\r';
		at += *at == '\n';
	}
}

bool source_open(struct source *source, const char *path, struct problem *problem)
{
	*source = (struct source){.name = input_name(path)};
	source->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
	if (!source->file)
		return check_read(source, problem);
	source->sample = xcalloc(FIRST_BYTES + 1, 1);
	source->sample_size = fread(source->sample, 1, FIRST_BYTES, source->file);
	if (!check_read(source, problem))
		return false;
	if (strncmp(source->sample, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		source->sample_used = strlen(BYTE_ORDER_MARK);
	keep_first_lines(source);
	source->shape = find_text_shape(source->first_lines, source->first_line_count);
	return true;
}

void source_close(struct source *source)
{
	if (source->file && source->file != stdin)
		fclose(source->file);
	for (size_t i = 0; i < source->first_line_count; i++)
		free(source->first_lines[i]);
	free(source->first_lines);
	free(source->sample);
	free(source->line);
	free(source->rewritten);
	free(source->cells.items);
}

static int next_byte(struct source *source)
{
	return source->sample_used < source->sample_size
		       ? (unsigned char)source->sample[source->sample_used++]
		       : getc_unlocked(source->file);
}

/* Returns 1, 0 at the end, or -1 on a problem. */
static int read_line(struct source *source, struct problem *problem)
{
	int byte = next_byte(source);
	size_t length = 0;

	if (byte == '\n' && source->after_cr)
		byte = next_byte(source);
	if (byte == EOF)
		return check_read(source, problem) ? 0 : -1;
	source->line_number++;
	for (;; byte = next_byte(source)) {
		if (!byte || length > TABLE_MAX_ROW_BYTES) {
			problem_at(problem, source->name, source->line_number,
				   byte ? "the row is over the limit of %d MiB"
					: "found a NUL byte; save the file as UTF-8 text",
				   TABLE_MAX_ROW_BYTES >> 20);
			return -1;
		}
		if (length >= source->line_capacity)
			source->line = xgrow(source->line, &source->line_capacity, length + 1, 1);
		if (byte == EOF || byte == '\n' || byte == '\r')
			break;
		source->line[length++] = (char)byte;
	}
	source->line[length] = '\0';
	source->after_cr = byte == '\r';
	return 1;
}

/* Each cell in quotes, so that nothing in it can be taken for a delimiter. */
static void write_cells(struct source *source, size_t line_length)
{
	source->rewritten = xgrow(source->rewritten, &source->rewritten_capacity,
				  2 * line_length + 3 * source->cells.count + 1, 1);
	char *end = source->rewritten;

	for (size_t i = 0; i < source->cells.count; i++) {
		end = stpcpy(end, i ? "\t\"" : "\"");
		for (const char *at = source->cells.items[i]; *at; at++) {
			if (*at == '"')
				*end++ = '"';
			*end++ = *at;
		}
		*end++ = '"';
	}
	*end++ = '\n';
	source->rewritten_size = (size_t)(end - source->rewritten);
	source->rewritten_used = 0;
}

static bool rewrite_line(struct source *source, struct problem *problem)
{
	size_t length = strlen(source->line);
	bool in_table = source->line_number >= source->shape.first_line;
	bool is_rule = source->shape.form == BARRED && is_rule_line(source->line);

	if (in_table && is_rule && strchr(source->line, '|')) {
		if (source->seen_rule)
			return problem_at(problem, source->name, source->line_number - 1,
					  "a second table starts here; expected one in a file");
		source->seen_rule = true;
	}
	source->cells.count = 0;
	if (in_table && !is_rule)
		split_line(source->shape.form, source->line, &source->cells);
	write_cells(source, length);
	return true;
}

static ssize_t take(const char *bytes, size_t count, size_t *used, char *buffer, size_t size)
{
	size = size < count - *used ? size : count - *used;
	memcpy(buffer, bytes + *used, size);
	*used += size;
	return (ssize_t)size;
}

static ssize_t read_unchanged(struct source *source, char *buffer, size_t size,
			      struct problem *problem)
{
	if (source->sample_used < source->sample_size)
		return take(source->sample, source->sample_size, &source->sample_used, buffer,
			    size);
	size = fread(buffer, 1, size, source->file);
	return check_read(source, problem) ? (ssize_t)size : -1;
}

ssize_t source_read(void *context, char *buffer, size_t size, struct problem *problem)
{
	struct source *source = context;

	if (source->shape.form == DELIMITED)
		return read_unchanged(source, buffer, size, problem);
	if (source->rewritten_used == source->rewritten_size) {
		int status = read_line(source, problem);

		if (status <= 0)
			return status;
		if (!rewrite_line(source, problem))
			return -1;
	}
	return take(source->rewritten, source->rewritten_size, &source->rewritten_used, buffer,
		    size);
}
