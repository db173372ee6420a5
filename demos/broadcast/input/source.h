/* A file as the table reader takes it: a typed table is rewritten with tabs, line for line. */
#ifndef BROADCAST_SOURCE_H
#define BROADCAST_SOURCE_H

#include <stdio.h>

#include "broadcast/input/typed.h"
#include "common/table.h"

struct source {
	const char *name;
	struct text_shape shape;
	char **first_lines; /* as they stand in the file, for the sake of its titles */
	size_t first_line_count;

	/* Private. */
	FILE *file;
	char *sample; /* the start of the file, which was read to find its shape */
	size_t sample_size, sample_used;
	char *line, *rewritten;
	size_t line_capacity, rewritten_capacity, rewritten_size, rewritten_used;
	size_t line_number;
	bool after_cr, seen_rule;
	struct cells cells;
};

/* "-" is standard input. Close the source whether or not this succeeds. */
bool source_open(struct source *source, const char *path, struct problem *problem);
void source_close(struct source *source);

/* Its context is the source. */
table_read_fn source_read;

#endif
