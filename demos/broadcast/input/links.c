#include "broadcast/input/links.h"

#include <string.h>

#include "broadcast/input/columns.h"
#include "broadcast/input/long_table.h"
#include "broadcast/input/matrix.h"
#include "common/progress.h"

/* The item of the list that means this node, or NULL. */
static const char *listed_as(const struct names *list, const char *name, const struct names *rivals)
{
	int item = names_find(list, name);

	if (item == NO_NAME)
		return NULL;
	const char *listed = list->items[item];
	int rival = strcmp(listed, name) == 0 ? NO_NAME : names_find(rivals, listed);

	return rival != NO_NAME && strcmp(rivals->items[rival], listed) == 0 ? NULL : listed;
}

bool is_selected(struct selection *selection, const char *name, const struct names *rivals)
{
	const struct input_options *options = selection->options;
	const char *left_out = listed_as(&options->without, name, rivals);

	if (left_out && names_find(&selection->left_out, left_out) == NO_NAME)
		names_add(&selection->left_out, left_out);
	return !left_out && (!options->only.count || listed_as(&options->only, name, rivals));
}

static bool check_selection(const struct links *links, const struct input_options *options,
			    struct problem *problem)
{
	for (int i = 0; i < options->only.count; i++) {
		const char *name = options->only.items[i];

		if (names_find(&links->nodes, name) == NO_NAME &&
		    names_find(&options->without, name) == NO_NAME)
			return problem_at(problem, links->rows.source.name, 0,
					  "--nodes lists '%.60s'; expected the %s of a node here",
					  name, links->has_names ? "name" : "row number, from 0,");
	}
	return links->nodes.count > 0 ||
	       problem_at(problem, links->rows.source.name, 0,
			  "there is no node to plan for; expected at least one");
}

static bool read_either_kind(struct links *links, enum quantity quantity,
			     struct selection *selection, struct problem *problem)
{
	const struct input_options *options = selection->options;
	struct link_columns columns;

	if (!rows_open(&links->rows, options->tables[quantity].path, problem))
		return false;
	links->values = values_new(&links->rows, options, quantity);
	if (!find_link_columns(&links->rows, options, quantity, &columns, problem))
		return false;
	return columns.is_long ? long_table_read(links, &columns, selection, problem)
			       : matrix_read(links, selection, problem);
}

bool links_read(struct links *links, enum quantity quantity, struct selection *selection,
		struct problem *problem)
{
	progress_begin("rows read", 0);
	bool read = read_either_kind(links, quantity, selection, problem);

	progress_end();
	return read && check_selection(links, selection->options, problem);
}

void links_free(struct links *links)
{
	matrix_free(links->matrix);
	long_table_free(links->long_table);
	names_free(&links->nodes);
	values_free(&links->values);
	rows_close(&links->rows);
}

struct link_cell links_cell(const struct links *links, int from, int to)
{
	struct link_cell cell = links->matrix ? matrix_cell(links->matrix, from, to)
					      : long_table_cell(links->long_table, from, to);

	cell.entry = values_convert(&links->values, cell.entry);
	return cell;
}
