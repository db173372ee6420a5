#include "broadcast/input/sheet.h"

#include <stdlib.h>

#include "broadcast/input/cell.h"
#include "common/alloc.h"

/* The table reader has dropped titles of one cell. One that holds a comma comes as several. */
static bool is_title(const struct row *row, const struct row *below)
{
	return is_text(row_cell(row, 0)) && row->extent + 1 < below->extent &&
	       (row->count < below->count || is_text(row_cell(row, 1)));
}

static void add_row(struct sheet *sheet, const struct row *row, struct values *values)
{
	struct entry *entries = xcalloc((size_t)row->extent, sizeof *entries);

	for (int column = 1; sheet->row_count && column < row->extent; column++)
		entries[column] = values_keep(values, row_cell(row, column));
	sheet->rows = xgrow(sheet->rows, &sheet->row_capacity, (size_t)sheet->row_count + 1,
			    sizeof *sheet->rows);
	sheet->rows[sheet->row_count++] =
		(struct sheet_row){row->line,   row->empty_above,          row->count,
				   row->extent, xstrdup(row_cell(row, 0)), entries};
}

bool sheet_read(struct sheet *sheet, struct rows *rows, struct values *values,
		struct problem *problem)
{
	struct row row;
	int status;

	while (rows->next + 1 < rows->head_count &&
	       is_title(&rows->head[rows->next], &rows->head[rows->next + 1]))
		rows->next++;
	*sheet = (struct sheet){.source = rows, .values = values, .top = &rows->head[rows->next]};
	while ((status = rows_next(rows, &row, problem)) > 0) {
		if (row.extent > MAX_NODES + 1 || sheet->row_count > MAX_NODES)
			return problem_at(problem, rows->source.name, row.line,
					  "the matrix is over the limit of %d nodes", MAX_NODES);
		add_row(sheet, &row, values);
	}
	return status == 0;
}

void sheet_free(struct sheet *sheet)
{
	for (int i = 0; i < sheet->row_count; i++) {
		free(sheet->rows[i].first);
		free(sheet->rows[i].entries);
	}
	free(sheet->rows);
}
