#include "broadcast/matrix/layout.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

static const char *top_cell(const struct sheet *sheet, int column)
{
	return column < sheet->top_count ? sheet->top[column] : "";
}

/* Votes, so that one unreadable cost is reported as that, and not taken for a name. */
static int vote_for_text(const char *cell)
{
	return is_text(cell)                                              ? 1
	       : table_is_number((struct table_cell){cell, strlen(cell)}) ? -1
									  : 0;
}

static bool top_is_text(const struct sheet *sheet)
{
	int votes = 0;

	for (int column = 0; column < sheet->top_count; column++)
		votes += vote_for_text(sheet->top[column]);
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
	return column < row->extent && row->entries[column].places != EMPTY_ENTRY;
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

		if (is_filled(row, node) && row->entries[node].digits != 0)
			return false;
	}
	return !strpbrk(sheet->rows[1].first, "123456789");
}

/* Names may be numbers. A corner that is unlike the rest of the diagonal then gives them away. */
static bool has_corner(const struct sheet *sheet)
{
	const char *corner = top_cell(sheet, 0);

	if (!edges_are_full(sheet))
		return false;
	if (*corner)
		return is_text(corner) && !strcmp(top_cell(sheet, 1), sheet->rows[1].first);
	return filled_diagonal(sheet) == sheet->row_count - 1 || side_is_text(sheet, 1);
}

/* Whether rows such as ",," complete a square whose whole diagonal is empty. */
static bool empty_rows_fit(const struct sheet *sheet)
{
	size_t rows = (size_t)sheet->row_count + sheet->empty_rows;

	if (!sheet->empty_rows || rows != (size_t)sheet->top_count || rows > MAX_NODES)
		return false;
	for (int i = 0; i < sheet->row_count; i++) {
		const struct sheet_row *row = &sheet->rows[i];
		int diagonal = i + (int)row->empty_above;

		if (i == 0 ? *top_cell(sheet, diagonal) != '\0' : is_filled(row, diagonal))
			return false;
	}
	return true;
}

static bool check_square(const struct sheet *sheet, const struct layout *layout,
			 struct problem *problem)
{
	const char *name = table_name(sheet->table);
	int nodes = layout->nodes;

	if (sheet->top_count == 1 && strchr(sheet->top[0], ' '))
		return problem_at(problem, name, sheet->rows[0].line,
				  "the row is a single cell; expected a comma, a semicolon or a "
				  "tab between costs");
	if (nodes == 0)
		return problem_at(problem, name, sheet->rows[0].line,
				  "this is the only row, and it holds text; expected a square "
				  "matrix of costs");
	if (nodes > MAX_NODES)
		return problem_at(problem, name, 0, "the matrix is over the limit of %d nodes",
				  MAX_NODES);
	for (int i = 0; i < sheet->row_count; i++) {
		const struct sheet_row *row = &sheet->rows[i];
		int before = i < layout->first_row ? layout->first_top_name : layout->first_column;
		int columns =
			row->extent - before > nodes ? row->extent - before : row->count - before;

		if (row->extent - before > nodes || columns < nodes)
			return problem_at(problem, name, row->line,
					  "the matrix is not square: it has %d row%s of costs, but "
					  "%d column%s here",
					  nodes, nodes == 1 ? "" : "s", columns,
					  columns == 1 ? "" : "s");
	}
	return true;
}

bool layout_find(const struct sheet *sheet, struct layout *layout, struct problem *problem)
{
	bool corner = has_corner(sheet),
	     top = corner || top_is_text(sheet) || top_numbers_columns(sheet);
	bool side = corner || side_is_text(sheet, top);
	int nodes = sheet->row_count - top;

	*layout = (struct layout){.nodes = nodes, .first_row = top, .first_column = side};
	layout->first_top_name = side && (!*top_cell(sheet, 0) || sheet->rows[0].extent != nodes);
	if (!top && !side && !*top_cell(sheet, 0) && edges_count_up(sheet))
		return problem_at(problem, table_name(sheet->table), sheet->rows[0].line,
				  "the top and the side could be node numbers or costs; write 0 "
				  "in each cell of the costs' diagonal");
	if (!top && !side && empty_rows_fit(sheet)) {
		layout->empty_rows_are_nodes = true;
		layout->nodes = sheet->top_count;
	}
	return check_square(sheet, layout, problem);
}

static bool is_taken(char *const *names, int count, const char *name)
{
	for (int node = 0; node < count; node++)
		if (strcmp(names[node], name) == 0)
			return true;
	return false;
}

/* The top may list the side's names in another order, or another letter case. */
static bool match_top_to_side(const struct sheet *sheet, const struct layout *layout,
			      const struct network *network, int *node_of_column,
			      struct problem *problem)
{
	for (int column = 0; column < layout->nodes; column++) {
		const char *name = top_cell(sheet, column + layout->first_top_name);
		int node = network_find_name(network, name);

		for (int earlier = 0; earlier < column; earlier++)
			if (node_of_column[earlier] == node)
				node = NO_NODE;
		if (node == NO_NODE)
			return problem_at(
				problem, table_name(sheet->table), sheet->rows[column + 1].line,
				"the names differ between top and side: this row is "
				"'%.60s', but its column is '%.60s'%s",
				network->names[column], name,
				is_text(name) ? "" : "; if these are costs, write 0 in the corner");
		node_of_column[column] = node;
	}
	return true;
}

bool layout_name_nodes(const struct sheet *sheet, const struct layout *layout,
		       struct network *network, int *node_of_column, struct problem *problem)
{
	for (int column = 0; column < layout->nodes; column++)
		node_of_column[column] = column;
	if (!layout->first_row && !layout->first_column)
		return true;

	network->has_names = true;
	for (int node = 0; node < layout->nodes; node++) {
		const struct sheet_row *row =
			&sheet->rows[layout->first_column ? node + layout->first_row : 0];
		const char *name = layout->first_column ? row->first : top_cell(sheet, node);

		if (!*name)
			return problem_at(problem, table_name(sheet->table), row->line,
					  "a node has no name; name all of them or none");
		if (is_taken(network->names, node, name))
			return problem_at(problem, table_name(sheet->table), row->line,
					  "two nodes are named '%.60s'; expected distinct names",
					  name);
		network->names[node] = xstrdup(name);
	}
	return !layout->first_row || !layout->first_column ||
	       match_top_to_side(sheet, layout, network, node_of_column, problem);
}
