#include "broadcast/input/rows.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/progress.h"

static int read_row(struct rows *rows, struct row *row, struct problem *problem)
{
	struct table_row read;
	int status;

	while ((status = table_next(rows->table, &read, problem)) > 0) {
		int extent = (int)read.count;

		while (extent && !read.cells[extent - 1].length)
			extent--;
		/* A table that is copied from Markdown may bring its code fence along. */
		if (extent == 1 && strncmp(read.cells[0].text, "```", 3) == 0)
			continue;
		if (extent) {
			*row = (struct row){read.line, rows->empty_rows, (int)read.count, extent,
					    read.cells};
			progress_advance(1);
			break;
		}
		rows->empty_rows += read.count > 1;
	}
	return status;
}

static void keep_in_head(struct rows *rows, struct row row)
{
	struct table_cell *cells = xmalloc((size_t)row.count, sizeof *cells);

	for (int i = 0; i < row.count; i++)
		cells[i] = (struct table_cell){xstrdup(row.cells[i].text), row.cells[i].length};
	row.cells = cells;
	rows->head[rows->head_count++] = row;
}

bool rows_open(struct rows *rows, const char *path, struct problem *problem)
{
	struct row row;
	int status = 0;

	*rows = (struct rows){0};
	if (!source_open(&rows->source, path, problem))
		return false;
	rows->table = table_open_source(rows->source.name, source_read, &rows->source,
					&(struct table_layout){.keep_empty_cells = true}, problem);
	if (!rows->table)
		return false;
	while (rows->head_count < HEAD_ROWS && (status = read_row(rows, &row, problem)) > 0)
		keep_in_head(rows, row);
	if (status == 0 && rows->head_count == 0)
		return problem_at(problem, rows->source.name, 0,
				  "there are no rows; expected a square matrix of costs, or a row "
				  "for each link");
	return status >= 0;
}

void rows_close(struct rows *rows)
{
	for (const struct row *row = rows->head; row < rows->head + rows->head_count; row++) {
		for (int i = 0; i < row->count; i++)
			free((char *)row->cells[i].text);
		free((struct table_cell *)row->cells);
	}
	table_close(rows->table);
	source_close(&rows->source);
}

int rows_next(struct rows *rows, struct row *row, struct problem *problem)
{
	if (rows->next == rows->head_count)
		return read_row(rows, row, problem);
	*row = rows->head[rows->next++];
	return 1;
}

const char *rows_advice(const struct rows *rows)
{
	return rows->source.shape.form == SPACED
		       ? "; where spaces part the cells, leave none empty, and put quotes around a "
			 "name that holds a space"
		       : "";
}
