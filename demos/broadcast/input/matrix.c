#include "broadcast/input/matrix.h"

#include <stdlib.h>
#include <string.h>

#include "broadcast/input/cell.h"
#include "broadcast/input/label.h"
#include "broadcast/input/layout.h"
#include "common/alloc.h"

enum {
	NOWHERE = -1
};

struct matrix {
	struct sheet sheet;
	struct layout layout;
	/* For each node in use, in the sheet. The row is NOWHERE if it is an empty one. */
	int *row_of, *column_of;
};

struct reading {
	struct links *links;
	struct matrix *matrix;
	struct selection *selection;
	struct names row_names; /* of all rows of costs, in use or not */
	struct problem *problem;
};

static const char *file_of(const struct reading *reading)
{
	return reading->links->rows.source.name;
}

static const char *top_name(const struct matrix *matrix, int column)
{
	return row_cell(matrix->sheet.top, column + matrix->layout.first_top_name);
}

/* The corner or, failing that, a rate along the top, which cannot be a mere name. */
static const char *header_of(const struct matrix *matrix)
{
	for (int column = 0; matrix->layout.first_row && column < matrix->layout.columns; column++)
		if (label_unit(top_name(matrix, column), RATE))
			return top_name(matrix, column);
	return matrix->layout.first_top_name ? row_cell(matrix->sheet.top, 0) : "";
}

static void name_rows(struct reading *reading)
{
	const struct matrix *matrix = reading->matrix;
	const struct layout *layout = &matrix->layout;

	reading->links->has_names = layout->first_row || layout->first_column;
	for (int row = 0; row < layout->rows; row++) {
		if (layout->first_column)
			names_add(&reading->row_names,
				  matrix->sheet.rows[row + layout->first_row].first);
		else if (layout->first_row)
			names_add(&reading->row_names, top_name(matrix, row));
		else
			names_add(&reading->row_names, decimal_format(row, 0).text);
	}
}

static int sheet_row_of(const struct matrix *matrix, int row)
{
	if (!matrix->layout.empty_rows_are_nodes)
		return row + matrix->layout.first_row;
	for (int i = 0; i < matrix->sheet.row_count; i++)
		if (i + (int)matrix->sheet.rows[i].empty_above == row)
			return i;
	return NOWHERE;
}

static bool add_node(struct reading *reading, int row)
{
	struct matrix *matrix = reading->matrix;
	const char *name = reading->row_names.items[row];
	int index = sheet_row_of(matrix, row);
	size_t line = matrix->sheet.rows[matrix->layout.first_column ? index : 0].line;
	const char *advice = rows_advice(&reading->links->rows);

	if (!*name)
		return problem_at(reading->problem, file_of(reading), line,
				  "a node has no name; name all of them or none");
	if (names_find(&reading->row_names, name) != row)
		return problem_at(reading->problem, file_of(reading), line,
				  "two nodes are named '%.60s'; expected distinct names%s", name,
				  *advice ? advice : ", or --columns if each row is a link");
	int node = names_add(&reading->links->nodes, name);

	matrix->row_of[node] = index;
	matrix->column_of[node] = row + matrix->layout.first_column;
	return true;
}

static bool refuse_one_sided(const struct reading *reading, const struct names *on_side,
			     const struct names *on_top, size_t line)
{
	const struct layout *layout = &reading->matrix->layout;
	const char *advice = rows_advice(&reading->links->rows);

	if (on_side->count == layout->rows && on_top->count)
		advice = is_text(on_top->items[0]) ? "; if each row is a link, add --columns"
						   : "; if these are costs, write 0 in the corner";
	return problem_at(reading->problem, file_of(reading), line,
			  "%sthe names differ between top and side: %s%s%s%s%s; correct them, "
			  "leave them out with --without, or choose others with --nodes%s",
			  layout->rows == layout->columns ? "" : "the matrix is not square, and ",
			  on_side->count ? "only the side has " : "", names_text(on_side).text,
			  on_side->count && on_top->count ? ", and " : "",
			  on_top->count ? "only the top has " : "", names_text(on_top).text,
			  advice);
}

/* The top may list the side's names in another order, or another letter case. */
static bool match_columns(struct reading *reading, struct names *on_top)
{
	struct matrix *matrix = reading->matrix;
	const struct names *nodes = &reading->links->nodes;

	for (int node = 0; node < nodes->count; node++)
		matrix->column_of[node] = NOWHERE;
	for (int column = 0; column < matrix->layout.columns; column++) {
		const char *name = top_name(matrix, column);
		int row = names_find(&reading->row_names, name);

		if (row != NO_NAME)
			name = reading->row_names.items[row];
		if (!is_selected(reading->selection, name, &reading->row_names))
			continue;
		int node = row == NO_NAME ? NO_NAME : names_find(nodes, name);

		if (node == NO_NAME)
			names_add(on_top, name);
		else if (matrix->column_of[node] == NOWHERE)
			matrix->column_of[node] = column + 1;
		else
			return problem_at(reading->problem, file_of(reading),
					  matrix->sheet.top->line,
					  "the names differ between top and side: two columns are "
					  "named '%.60s'%s",
					  name, rows_advice(&reading->links->rows));
	}
	return true;
}

static bool match_top_to_side(struct reading *reading)
{
	const struct matrix *matrix = reading->matrix;
	const struct names *nodes = &reading->links->nodes;
	struct names on_side = {0}, on_top = {0};
	size_t line = matrix->sheet.top->line;
	bool matched = match_columns(reading, &on_top);

	for (int node = 0; node < nodes->count; node++)
		if (matrix->column_of[node] == NOWHERE &&
		    names_add(&on_side, nodes->items[node]) == 0)
			line = matrix->sheet.rows[matrix->row_of[node]].line;
	if (matched && (on_side.count || on_top.count))
		matched = refuse_one_sided(reading, &on_side, &on_top, line);
	names_free(&on_side);
	names_free(&on_top);
	return matched;
}

static bool find_nodes(struct reading *reading)
{
	struct matrix *matrix = reading->matrix;
	const struct layout *layout = &matrix->layout;
	bool both_named = layout->first_row && layout->first_column;

	matrix->row_of = xmalloc((size_t)layout->rows, sizeof(int));
	matrix->column_of = xmalloc((size_t)layout->rows, sizeof(int));
	if (layout->first_row && !both_named &&
	    !layout_check_row(&matrix->sheet, layout, 0, reading->problem))
		return false;
	name_rows(reading);
	for (int row = 0; row < layout->rows; row++)
		if (is_selected(reading->selection, reading->row_names.items[row],
				&reading->row_names) &&
		    !add_node(reading, row))
			return false;
	if (both_named && !match_top_to_side(reading))
		return false;
	for (int node = 0; node < reading->links->nodes.count; node++)
		if (matrix->row_of[node] != NOWHERE &&
		    !layout_check_row(&matrix->sheet, layout, matrix->row_of[node],
				      reading->problem))
			return false;
	return true;
}

/* Now that they are known to be costs, keep the cells that the sheet holds as text. */
static void keep_edges(struct matrix *matrix, struct values *values)
{
	for (int i = matrix->layout.first_row; i < matrix->sheet.row_count; i++) {
		struct sheet_row *row = &matrix->sheet.rows[i];

		for (int column = matrix->layout.first_column; column < (i ? 1 : row->extent);
		     column++)
			row->entries[column] = values_keep(
				values, i ? row->first : row_cell(matrix->sheet.top, column));
	}
}

/* The diagonal is ignored, but other text than a placeholder there means a misplaced name. */
static bool is_ignored(const struct values *values, struct entry on_diagonal)
{
	return on_diagonal.places != TEXT_ENTRY || !is_text(values_text(values, on_diagonal));
}

static bool use_row(struct reading *reading, int from)
{
	const struct matrix *matrix = reading->matrix;
	struct sheet_row *row = &matrix->sheet.rows[matrix->row_of[from]];
	struct values *values = &reading->links->values;

	for (int to = 0; to < reading->links->nodes.count; to++) {
		int column = matrix->column_of[to];

		if (column >= row->extent ||
		    (to == from && is_ignored(values, row->entries[column])))
			continue;
		if (!values_use_entry(values, &row->entries[column],
				      (struct position){row->line, column}, reading->problem))
			return false;
	}
	return true;
}

bool matrix_read(struct links *links, struct selection *selection, struct problem *problem)
{
	struct matrix *matrix = links->matrix = xcalloc(1, sizeof *matrix);
	struct reading reading = {links, matrix, selection, {0}, problem};
	bool read = sheet_read(&matrix->sheet, &links->rows, &links->values, problem) &&
		    layout_find(&matrix->sheet, &matrix->layout, problem) &&
		    values_read_labels(&links->values, header_of(matrix), matrix->sheet.top->line,
				       problem) &&
		    find_nodes(&reading);

	names_free(&reading.row_names);
	if (!read)
		return false;
	keep_edges(matrix, &links->values);
	for (int from = 0; from < links->nodes.count; from++)
		if (matrix->row_of[from] != NOWHERE && !use_row(&reading, from))
			return false;
	return values_settle(&links->values, problem);
}

void matrix_free(struct matrix *matrix)
{
	if (!matrix)
		return;
	sheet_free(&matrix->sheet);
	free(matrix->row_of);
	free(matrix->column_of);
	free(matrix);
}

struct link_cell matrix_cell(const struct matrix *matrix, int from, int to)
{
	if (matrix->row_of[from] == NOWHERE)
		return (struct link_cell){.entry = empty_entry()};
	const struct sheet_row *row = &matrix->sheet.rows[matrix->row_of[from]];
	int column = matrix->column_of[to];

	return (struct link_cell){sheet_entry(row, column), {row->line, column}};
}
