#include "broadcast/matrix/sheet.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/progress.h"

static bool is_dash(const char *cell)
{
	return !strcmp(cell, "-") || !strcmp(cell, "–") || !strcmp(cell, "—");
}

bool is_text(const char *cell)
{
	return *cell && !is_dash(cell) && !table_is_number((struct table_cell){cell, strlen(cell)});
}

/* Programs often write more digits than a double has, and than 63 bits hold. */
static void drop_excess_digits(struct decimal *number)
{
	char text[32];
	int length = snprintf(text, sizeof text, "%.*e", DBL_DIG, number->value);

	decimal_parse(text, (size_t)length, '.', number);
}

bool sheet_entry(const struct sheet *sheet, const char *text, size_t line, int column,
		 struct entry *entry, struct problem *problem)
{
	struct table_cell cell = {text, strlen(text)};
	const char *name = table_name(sheet->table);
	struct decimal number;

	if (!*text || is_dash(text)) {
		*entry = (struct entry){0, *text ? DASH_ENTRY : EMPTY_ENTRY};
		return true;
	}
	if (!table_number(sheet->table, &(struct table_row){line, 1, &cell}, 0, "the cost", &number,
			  problem)) {
		if (!table_is_number(cell))
			problem_at(
				problem, name, line,
				"the cost in column %d is '%.60s'; expected a plain number, or an "
				"empty cell for no link",
				column + 1, text);
		return false;
	}
	if (number.value < 0)
		return problem_at(problem, name, line,
				  "the cost in column %d is negative (%.60s); expected 0 or more",
				  column + 1, text);
	if (!number.exact)
		drop_excess_digits(&number);
	if (!number.exact || number.places > DECIMAL_MAX_PLACES)
		return problem_at(problem, name, line,
				  "the cost in column %d (%.60s) is too %s; use another unit, and "
				  "an empty cell for no link",
				  column + 1, text, number.exact ? "small" : "great");
	*entry = (struct entry){number.digits, (int16_t)number.places};
	return true;
}

static int extent_of(const struct table_row *row)
{
	size_t extent = row->count;

	while (extent && !row->cells[extent - 1].length)
		extent--;
	return (int)extent;
}

/* The table reader has dropped titles of one cell. One that holds a comma comes as several. */
static bool top_is_title(const struct sheet *sheet, const struct table_row *second)
{
	return is_text(sheet->top[0]) && sheet->rows[0].extent + 1 < extent_of(second) &&
	       (sheet->top_count < (int)second->count || is_text(sheet->top[1]));
}

static void forget_rows(struct sheet *sheet)
{
	while (sheet->top_count)
		free(sheet->top[--sheet->top_count]);
	free(sheet->top);
	sheet->top = NULL;
	while (sheet->row_count) {
		free(sheet->rows[--sheet->row_count].first);
		free(sheet->rows[sheet->row_count].entries);
	}
}

static struct sheet_row *append_row(struct sheet *sheet, size_t line, int count, int extent,
				    const char *first)
{
	sheet->rows = xgrow(sheet->rows, &sheet->row_capacity, (size_t)sheet->row_count + 1,
			    sizeof *sheet->rows);
	sheet->rows[sheet->row_count] =
		(struct sheet_row){line,           0,
				   count,          extent,
				   xstrdup(first), xcalloc((size_t)extent, sizeof(struct entry))};
	return &sheet->rows[sheet->row_count++];
}

static bool add_entry(struct sheet *sheet, const struct table_row *row, int column,
		      struct entry *entry, struct problem *problem)
{
	const char *text = row->cells[column].text;

	if (sheet_entry(sheet, text, row->line, column, entry, problem))
		return true;
	if (!is_text(text) || !is_text(row->cells[0].text))
		return false;
	if (!sheet->text_column || column < sheet->text_column) {
		sheet->text_column = column;
		sheet->text_problem = *problem;
	}
	*entry = (struct entry){0, EMPTY_ENTRY};
	return true;
}

/* Right of a square with names on top and side, notes begin at a column of nothing but text. */
static bool drop_notes(struct sheet *sheet, struct problem *problem)
{
	int width = sheet->row_count;
	bool are_notes = sheet->text_column == width;

	for (struct sheet_row *row = sheet->rows; are_notes && row < sheet->rows + width; row++) {
		are_notes = row == sheet->rows || row->extent <= width ||
			    row->entries[width].places < 0;
		row->count = row->count < width ? row->count : width;
		row->extent = row->extent < width ? row->extent : width;
	}
	if (!are_notes)
		*problem = sheet->text_problem;
	return are_notes;
}

static bool add_row(struct sheet *sheet, const struct table_row *row, struct problem *problem)
{
	int extent = extent_of(row);

	if (extent > MAX_NODES + 1 || sheet->row_count > MAX_NODES)
		return problem_at(problem, table_name(sheet->table), row->line,
				  "the matrix is over the limit of %d nodes", MAX_NODES);
	struct sheet_row *kept =
		append_row(sheet, row->line, (int)row->count, extent, row->cells[0].text);

	if (sheet->row_count == 1) {
		sheet->top = xmalloc(row->count, sizeof *sheet->top);
		for (size_t i = 0; i < row->count; i++)
			sheet->top[sheet->top_count++] = xstrdup(row->cells[i].text);
		return true;
	}
	for (int column = 1; column < extent; column++)
		if (!add_entry(sheet, row, column, &kept->entries[column], problem))
			return false;
	return true;
}

bool sheet_read(struct sheet *sheet, const char *path, struct problem *problem)
{
	struct table_row row;
	size_t empty_rows = 0;
	int status;

	*sheet = (struct sheet){0};
	sheet->table = table_open(path, &(struct table_layout){.keep_empty_cells = true}, problem);
	if (!sheet->table)
		return false;
	while ((status = table_next(sheet->table, &row, problem)) > 0) {
		if (extent_of(&row) == 0) {
			empty_rows += row.count > 1;
			continue;
		}
		if (sheet->row_count == 1 && top_is_title(sheet, &row))
			forget_rows(sheet);
		if (!add_row(sheet, &row, problem))
			return false;
		sheet->rows[sheet->row_count - 1].empty_above = empty_rows;
		progress_advance(1);
	}
	sheet->empty_rows = empty_rows;
	if (status == 0 && sheet->row_count == 0)
		return problem_at(problem, table_name(sheet->table), 0,
				  "there are no rows; expected a square matrix of costs");
	return status == 0 && (!sheet->text_column || drop_notes(sheet, problem));
}

void sheet_free(struct sheet *sheet)
{
	forget_rows(sheet);
	free(sheet->rows);
	table_close(sheet->table);
}
