#include "broadcast/matrix.h"

#include <inttypes.h>
#include <stdlib.h>

#include "broadcast/matrix/layout.h"
#include "common/alloc.h"
#include "common/progress.h"

struct reading {
	struct sheet sheet;
	struct layout layout;
	bool symmetric;
	int *node_of_column;
	struct network *network;
	int most_places; /* that any cost is written with */
	struct problem *problem;
};

/* A cell off the diagonal that is not empty. */
struct link_cell {
	int from, to, column;
	size_t line;
	struct entry entry;
};

/* Now that they are known to be costs, read the cells that the sheet kept as text. */
static bool read_edges(struct reading *reading)
{
	struct sheet *sheet = &reading->sheet;

	for (int i = reading->layout.first_row; i < sheet->row_count; i++) {
		struct sheet_row *row = &sheet->rows[i];

		for (int column = reading->layout.first_column; column < (i ? 1 : row->extent);
		     column++)
			if (!sheet_entry(sheet, i ? row->first : sheet->top[column], row->line,
					 column, &row->entries[column], reading->problem))
				return false;
	}
	return true;
}

static bool for_each_link(struct reading *reading,
			  bool (*visit)(struct reading *, const struct link_cell *))
{
	const struct layout *layout = &reading->layout;

	for (int i = layout->first_row; i < reading->sheet.row_count; i++) {
		const struct sheet_row *row = &reading->sheet.rows[i];
		int from = i - layout->first_row +
			   (layout->empty_rows_are_nodes ? (int)row->empty_above : 0);

		for (int column = layout->first_column; column < row->extent; column++) {
			int to = reading->node_of_column[column - layout->first_column];
			struct link_cell cell = {from, to, column, row->line, row->entries[column]};

			if (from != to && cell.entry.places != EMPTY_ENTRY &&
			    !visit(reading, &cell))
				return false;
		}
	}
	return true;
}

/* The entry in units of 10^-places, rounded to the nearest; NEVER if that is too great. */
static int64_t scaled(struct entry entry, int places)
{
	int64_t cost, divisor;

	if (entry.places <= places)
		return decimal_shift(entry.digits, places - entry.places, &cost) ? cost : NEVER;
	if (!decimal_shift(1, entry.places - places, &divisor))
		return 0;
	return entry.digits / divisor + (entry.digits % divisor >= divisor / 2);
}

/* Lower the network's places until this cost fits. */
static bool fit_places(struct reading *reading, const struct link_cell *cell)
{
	struct network *network = reading->network;
	int64_t greatest = greatest_cost(network->nodes);
	const char *name = table_name(reading->sheet.table);

	while (network->places > 0 && scaled(cell->entry, network->places) > greatest)
		network->places--;
	if (scaled(cell->entry, network->places) > greatest)
		return problem_at(reading->problem, name, cell->line,
				  "the cost in column %d is over the limit of %" PRId64
				  " for %d nodes; use a larger unit, and an empty cell for no link",
				  cell->column + 1, greatest, network->nodes);
	return true;
}

static bool count_places(struct reading *reading, const struct link_cell *cell)
{
	if (cell->entry.places == DASH_ENTRY)
		return problem_at(reading->problem, table_name(reading->sheet.table), cell->line,
				  "the cost in column %d is a dash; expected a number, or an empty "
				  "cell for no link",
				  cell->column + 1);
	if (cell->entry.places > reading->most_places)
		reading->most_places = cell->entry.places;
	return true;
}

static bool store_cost(struct reading *reading, const struct link_cell *cell)
{
	struct network *network = reading->network;
	int64_t cost = scaled(cell->entry, network->places);

	if (cost == 0 && cell->entry.digits != 0)
		return problem_at(reading->problem, table_name(reading->sheet.table), cell->line,
				  "the cost in column %d is too small beside the greatest; write "
				  "0 for it, or an empty cell for a cost that means no link",
				  cell->column + 1);
	int64_t mirrored = link_cost(network, cell->from, cell->to);

	if (mirrored != NO_LINK && mirrored != cost)
		return problem_at(
			reading->problem, table_name(reading->sheet.table), cell->line,
			"the cost in column %d is %s, but the way back is %s; --symmetric "
			"expects the same, or one of them empty",
			cell->column + 1, time_text(network, cost).text,
			time_text(network, mirrored).text);
	set_link_cost(network, cell->from, cell->to, cost);
	if (reading->symmetric)
		set_link_cost(network, cell->to, cell->from, cost);
	return true;
}

static bool read_costs(struct reading *reading)
{
	struct network *network = reading->network;

	if (!read_edges(reading) || !for_each_link(reading, count_places))
		return false;
	network->places = reading->most_places;
	for (size_t i = 0; i < (size_t)network->nodes * (size_t)network->nodes; i++)
		network->costs[i] = NO_LINK;
	if (!for_each_link(reading, fit_places) || !for_each_link(reading, store_cost))
		return false;
	if (network->places < reading->most_places)
		notice("%s: costs are rounded to %d decimal places, so that their sums fit 63 bits",
		       table_name(reading->sheet.table), network->places);
	return true;
}

bool matrix_read(const char *path, bool symmetric, struct network *network, struct problem *problem)
{
	struct reading reading = {.symmetric = symmetric, .network = network, .problem = problem};

	progress_begin("rows read", 0);
	bool read = sheet_read(&reading.sheet, path, problem) &&
		    layout_find(&reading.sheet, &reading.layout, problem);

	progress_end();
	*network = (struct network){0};
	if (read) {
		*network = network_new(reading.layout.nodes);
		reading.node_of_column = xmalloc((size_t)network->nodes, sizeof(int));
		read = layout_name_nodes(&reading.sheet, &reading.layout, network,
					 reading.node_of_column, problem) &&
		       read_costs(&reading);
	}
	free(reading.node_of_column);
	sheet_free(&reading.sheet);
	if (read)
		network_prepare(network);
	else
		network_free(network);
	return read;
}
