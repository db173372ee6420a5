#include "broadcast/input/layout.h"

#include <string.h>
#include <strings.h>

#include "broadcast/input/cell.h"

static const char *top_cell(const struct sheet *sheet, int column)
{
	return row_cell(sheet->top, column);
}

/* Votes, so that one unreadable cost is reported as that, and not taken for a name. */
static int vote_for_text(const char *cell)
{
	return is_text(cell) - is_number(cell);
}

static bool top_is_text(const struct sheet *sheet)
{
	int votes = 0;

	for (int column = 0; column < sheet->top->count; column++)
		votes += vote_for_text(top_cell(sheet, column));
	return votes > 0;
}

static bool side_is_text(const struct sheet *sheet, int first_row)
{
	int votes = 0;

	for (int row = first_row; row < sheet->row_count; row++)
		votes += vote_for_text(sheet->rows[row].first);
	return votes > 0;
}

/* Not for the top row or the first column. */
static bool is_filled(const struct sheet_row *row, int column)
{
	return !is_empty(sheet_entry(row, column));
}

/* How many cells on the diagonal hold anything, the corner aside. */
static int filled_diagonal(const struct sheet *sheet)
{
	int filled = 0;

	for (int row = 1; row < sheet->row_count; row++)
		filled += is_filled(&sheet->rows[row], row);
	return filled;
}

static bool edges_are_full(const struct sheet *sheet)
{
	for (int i = 1; i < sheet->row_count; i++)
		if (!*top_cell(sheet, i) || !*sheet->rows[i].first)
			return false;
	return sheet->row_count > 1;
}

/* Whether the top counts up by one, from 0 or 1, over `count` cells from column `first`. */
static bool top_counts_up(const struct sheet *sheet, int first, int count)
{
	int from = strcmp(top_cell(sheet, first), "0") != 0;

	for (int i = 0; i < count; i++)
		if (strcmp(top_cell(sheet, first + i), decimal_format(from + i, 0).text) != 0)
			return false;
	return count > 1;
}

static bool edges_count_up(const struct sheet *sheet)
{
	for (int i = 1; i < sheet->row_count; i++)
		if (strcmp(top_cell(sheet, i), sheet->rows[i].first) != 0)
			return false;
	return top_counts_up(sheet, 1, sheet->row_count - 1);
}

/* Column numbers above a square whose diagonal is 0 or empty, as a data frame is saved. */
static bool top_numbers_columns(const struct sheet *sheet)
{
	int nodes = sheet->row_count - 1;

	if (sheet->rows[0].extent != nodes || !top_counts_up(sheet, 0, nodes))
		return false;
	for (int node = 1; node < nodes; node++) {
		const struct sheet_row *row = &sheet->rows[node + 1];

		if (sheet_entry(row, node).places >= 0 && sheet_entry(row, node).digits != 0)
			return false;
	}
	return !strpbrk(sheet->rows[1].first, "123456789");
}

static bool repeats_on_diagonal(const struct sheet *sheet, const char *corner)
{
	struct entry next = sheet_entry(&sheet->rows[1], 1);

	return next.places == TEXT_ENTRY && strcmp(values_text(sheet->values, next), corner) == 0;
}

/* Names may be numbers. A corner that is unlike the rest of the diagonal then gives them away. */
static bool has_corner(const struct sheet *sheet)
{
	const char *corner = top_cell(sheet, 0);

	if (!edges_are_full(sheet))
		return false;
	if (is_number(corner) || is_dash(corner) || repeats_on_diagonal(sheet, corner))
		return false;
	if (*corner)
		return !strcmp(top_cell(sheet, 1), sheet->rows[1].first);
	return filled_diagonal(sheet) == sheet->row_count - 1 || side_is_text(sheet, 1);
}

/* Whether rows such as ",," complete a square whose whole diagonal is empty. */
static bool empty_rows_fit(const struct sheet *sheet)
{
	size_t rows = (size_t)sheet->row_count + sheet->source->empty_rows;

	if (!sheet->source->empty_rows || rows != (size_t)sheet->top->count || rows > MAX_NODES)
		return false;
	for (int i = 0; i < sheet->row_count; i++) {
		const struct sheet_row *row = &sheet->rows[i];
		int diagonal = i + (int)row->empty_above;

		if (i == 0 ? *top_cell(sheet, diagonal) != '\0' : is_filled(row, diagonal))
			return false;
	}
	return true;
}

/* Above named rows, the top may start with a name at once, as R writes it. */
static bool top_starts_with_name(const struct sheet *sheet)
{
	const char *first = top_cell(sheet, 0);
	bool is_on_side = false, rows_are_longer = true;

	for (int column = 1; column < sheet->top->extent; column++)
		if (sheet->top->extent >= sheet->row_count &&
		    strcasecmp(first, top_cell(sheet, column)) == 0)
			return false;
	for (int i = 1; i < sheet->row_count; i++) {
		is_on_side |= strcasecmp(first, sheet->rows[i].first) == 0;
		rows_are_longer &= sheet->rows[i].extent > sheet->top->count;
	}
	return *first && (is_on_side || (rows_are_longer && sheet->top->extent < sheet->row_count));
}

/* Right of a square with names on top and side, notes begin at a column of nothing but text. */
static bool has_notes(const struct sheet *sheet, const struct layout *layout)
{
	int column = sheet->row_count;
	const char *name = top_cell(sheet, column - 1 + layout->first_top_name);
	bool has_text = false;

	for (int i = 1; i < sheet->row_count; i++) {
		struct entry entry = sheet_entry(&sheet->rows[i], column);

		if (entry.places >= 0 || (*name && strcasecmp(name, sheet->rows[i].first) == 0))
			return false;
		has_text |= entry.places == TEXT_ENTRY;
	}
	return has_text;
}

bool layout_find(const struct sheet *sheet, struct layout *layout, struct problem *problem)
{
	const char *name = sheet->source->source.name;
	bool corner = has_corner(sheet),
	     top = corner || top_is_text(sheet) || top_numbers_columns(sheet);
	bool side = corner || side_is_text(sheet, top);

	*layout = (struct layout){.first_row = top, .first_column = side};
	if (!top && !side && !*top_cell(sheet, 0) && edges_count_up(sheet))
		return problem_at(problem, name, sheet->top->line,
				  "the top and the side could be node numbers or costs; write 0 "
				  "in each cell of the costs' diagonal");
	layout->empty_rows_are_nodes = !top && !side && empty_rows_fit(sheet);
	layout->rows = layout->empty_rows_are_nodes ? sheet->top->count : sheet->row_count - top;
	layout->columns = layout->rows;
	if (top && side) {
		layout->first_top_name = !top_starts_with_name(sheet);
		layout->has_notes = has_notes(sheet, layout);
		if (!layout->has_notes)
			layout->columns = sheet->top->extent - layout->first_top_name;
	}
	if (layout->rows == 0)
		return problem_at(problem, name, sheet->top->line,
				  "this is the only row, and it holds text; expected a square "
				  "matrix of costs, or a row for each link");
	if (layout->rows > MAX_NODES)
		return problem_at(problem, name, 0, "the matrix is over the limit of %d nodes",
				  MAX_NODES);
	return true;
}

bool layout_check_row(const struct sheet *sheet, const struct layout *layout, int index,
		      struct problem *problem)
{
	const struct sheet_row *row = &sheet->rows[index];
	const char *advice = rows_advice(sheet->source);
	int before = index < layout->first_row ? layout->first_top_name : layout->first_column;
	bool is_long = row->extent - before > layout->columns && !layout->has_notes;
	int columns = (is_long ? row->extent : row->count) - before;

	if (!is_long && columns >= layout->columns)
		return true;
	if (layout->first_row && layout->first_column)
		return problem_at(
			problem, sheet->source->source.name, row->line,
			"the matrix is not square: the top has %d name%s, but this row %d "
			"cell%s for them%s",
			layout->columns, layout->columns == 1 ? "" : "s", columns,
			columns == 1 ? "" : "s", advice);
	return problem_at(problem, sheet->source->source.name, row->line,
			  "the matrix is not square: it has %d row%s of costs, but %d column%s "
			  "here%s; if each row is a link, add --columns",
			  layout->rows, layout->rows == 1 ? "" : "s", columns,
			  columns == 1 ? "" : "s", advice);
}
