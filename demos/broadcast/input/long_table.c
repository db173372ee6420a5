#include "broadcast/input/long_table.h"

#include <stdlib.h>
#include <string.h>

#include "broadcast/input/cell.h"
#include "common/alloc.h"

struct measurement {
	size_t line;
	struct entry entry;
	uint16_t from, to;
};

struct long_table {
	struct measurement *measurements; /* in the end one for each link, by sender and receiver */
	size_t count, capacity;
	size_t *first_of_sender; /* and, after the last sender, the count */
	int column;
};

struct reading {
	struct links *links;
	const struct link_columns *columns;
	struct selection *selection;
	const struct row *first; /* the header or the first link: no row may be wider */
	struct names unlinked;   /* nodes in use that were seen beside one that is not */
	bool remarked_on_case;
	struct problem *problem;
};

static const char *file_of(const struct reading *reading)
{
	return reading->links->rows.source.name;
}

static bool find_node(struct reading *reading, const char *name, size_t line, uint16_t *node)
{
	struct names *nodes = &reading->links->nodes;
	int found = names_find(nodes, name);

	if (found == NO_NAME && nodes->count == MAX_NODES)
		return problem_at(
			reading->problem, file_of(reading), line,
			"the table is over the limit of %d nodes; choose some with --nodes",
			MAX_NODES);
	if (found == NO_NAME)
		found = names_add(nodes, name);
	if (!reading->remarked_on_case && strcmp(nodes->items[found], name) != 0) {
		notice("%s:%zu: '%.60s' is taken for '%.60s', as letter case is ignored",
		       file_of(reading), line, name, nodes->items[found]);
		reading->remarked_on_case = true;
	}
	*node = (uint16_t)found;
	return true;
}

static bool check_row(const struct reading *reading, const struct row *row)
{
	const struct link_columns *columns = reading->columns;
	const char *advice = rows_advice(&reading->links->rows);

	if (row->extent > reading->first->count)
		return problem_at(reading->problem, file_of(reading), row->line,
				  "the row has %d cells, and the first has %d%s", row->extent,
				  reading->first->count,
				  *advice ? advice
					  : "; put quotes around a cell that holds the delimiter");
	if (!*row_cell(row, columns->from) || !*row_cell(row, columns->to) ||
	    row->count <= columns->value)
		return problem_at(reading->problem, file_of(reading), row->line,
				  "the row is no link; expected two names and a %s, in columns %d, "
				  "%d and %d%s",
				  values_noun(&reading->links->values), columns->from + 1,
				  columns->to + 1, columns->value + 1, advice);
	return true;
}

static bool read_value(struct reading *reading, const struct row *row, struct entry *entry)
{
	const char *value = row_cell(row, reading->columns->value);
	const char *unit = row_cell(row, reading->columns->unit);
	char *joined = *unit && is_number(value) && !split_unit(value).unit
			       ? xasprintf("%s %s", value, unit)
			       : NULL;
	bool read = values_use_cell(&reading->links->values, joined ? joined : value, entry,
				    (struct position){row->line, reading->columns->value},
				    reading->problem);

	free(joined);
	return read;
}

/* As in files that were joined end to end. */
static bool repeats_header(const struct link_columns *columns, const struct row *row)
{
	for (int column = 0; columns->header && column < row->count; column++)
		if (strcmp(row_cell(row, column), row_cell(columns->header, column)) != 0)
			return false;
	return columns->header;
}

static bool read_link(struct reading *reading, const struct row *row)
{
	static const struct names no_rivals;
	struct long_table *table = reading->links->long_table;
	const char *from = row_cell(row, reading->columns->from);
	const char *to = row_cell(row, reading->columns->to);
	bool uses_from = is_selected(reading->selection, from, &no_rivals);
	bool uses_to = is_selected(reading->selection, to, &no_rivals);
	struct measurement link = {.line = row->line, .entry = empty_entry()};

	if (!uses_from || !uses_to) {
		const char *used = uses_from ? from : uses_to ? to : "";

		if (*used && names_find(&reading->unlinked, used) == NO_NAME)
			names_add(&reading->unlinked, used);
		return true;
	}
	if (!check_row(reading, row) || !find_node(reading, from, row->line, &link.from) ||
	    !find_node(reading, to, row->line, &link.to) ||
	    (link.from != link.to && !read_value(reading, row, &link.entry)))
		return false;
	if (!is_empty(link.entry)) {
		table->measurements =
			xgrow(table->measurements, &table->capacity, table->count + 1, sizeof link);
		table->measurements[table->count++] = link;
	}
	return true;
}

static bool read_links(struct reading *reading)
{
	struct row row;
	uint16_t node;
	int status;

	while ((status = rows_next(&reading->links->rows, &row, reading->problem)) > 0)
		if (!repeats_header(reading->columns, &row) && !read_link(reading, &row))
			return false;
	for (int i = 0; status == 0 && i < reading->unlinked.count; i++)
		if (!find_node(reading, reading->unlinked.items[i], 0, &node))
			return false;
	return status == 0;
}

static int by_link(const void *first, const void *second)
{
	const struct measurement *a = first, *b = second;

	return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static int by_link_and_value(const void *first, const void *second)
{
	int order = by_link(first, second);

	if (order)
		return order;
	double a = entry_value(((const struct measurement *)first)->entry);
	double b = entry_value(((const struct measurement *)second)->entry);

	return (a > b) - (a < b);
}

static struct measurement median_of(const struct measurement *sorted, size_t count)
{
	struct measurement median = sorted[count / 2];

	if (count % 2 == 0)
		median.entry = entry_near(
			(entry_value(sorted[count / 2 - 1].entry) + entry_value(median.entry)) / 2);
	return median;
}

static void combine_repeats(struct links *links)
{
	struct long_table *table = links->long_table;
	struct measurement *all = table->measurements;
	size_t kept = 0, repeated = 0;

	for (size_t i = 0; i < table->count; i++)
		all[i].entry = values_convert(&links->values, all[i].entry);
	qsort(all, table->count, sizeof *all, by_link_and_value);
	for (size_t first = 0, end = 0; first < table->count; first = end) {
		while (end < table->count && by_link(&all[first], &all[end]) == 0)
			end++;
		repeated += end - first > 1;
		all[kept++] = median_of(&all[first], end - first);
	}
	table->count = kept;
	if (repeated)
		notice("%s: %zu of %zu links %s repeated measurements; the median of each is used",
		       links->rows.source.name, repeated, kept, repeated == 1 ? "has" : "have");
}

/* Any name makes a node, so a misspelled one shows only by how few links it has. */
static void remark_on_lone_node(const struct links *links)
{
	enum {
		LEAST_MEAN_DEGREE = 3
	};
	const struct long_table *table = links->long_table;
	size_t nodes = (size_t)links->nodes.count;
	int *degrees = xcalloc(nodes, sizeof *degrees);

	for (size_t i = 0; i < table->count; i++) {
		degrees[table->measurements[i].from]++;
		degrees[table->measurements[i].to]++;
	}
	for (size_t i = 0; i < table->count && 2 * table->count >= LEAST_MEAN_DEGREE * nodes; i++) {
		const struct measurement *link = &table->measurements[i];
		int node = degrees[link->from] == 1 ? link->from : link->to;

		if (degrees[node] == 1) {
			notice("%s:%zu: '%.60s' is in no other link; is the name misspelled?",
			       links->rows.source.name, link->line, links->nodes.items[node]);
			break;
		}
	}
	free(degrees);
}

static void index_senders(struct long_table *table, int nodes)
{
	table->first_of_sender = xcalloc((size_t)nodes + 1, sizeof(size_t));
	for (size_t i = 0; i < table->count; i++)
		table->first_of_sender[table->measurements[i].from + 1]++;
	for (int node = 0; node < nodes; node++)
		table->first_of_sender[node + 1] += table->first_of_sender[node];
}

bool long_table_read(struct links *links, const struct link_columns *columns,
		     struct selection *selection, struct problem *problem)
{
	struct long_table *table = links->long_table = xcalloc(1, sizeof *table);
	const struct row *header = columns->header;
	struct reading reading = {
		.links = links,
		.columns = columns,
		.selection = selection,
		.first = header ? header : &links->rows.head[columns->first_row],
		.problem = problem,
	};

	table->column = columns->value;
	table->measurements = xgrow(NULL, &table->capacity, 1, sizeof *table->measurements);
	links->has_names = true;
	links->rows.next = columns->first_row;
	bool read =
		values_read_labels(&links->values, header ? row_cell(header, columns->value) : "",
				   reading.first->line, problem) &&
		read_links(&reading) && values_settle(&links->values, problem);

	names_free(&reading.unlinked);
	if (read) {
		combine_repeats(links);
		remark_on_lone_node(links);
		index_senders(table, links->nodes.count);
	}
	return read;
}

void long_table_free(struct long_table *table)
{
	if (!table)
		return;
	free(table->measurements);
	free(table->first_of_sender);
	free(table);
}

struct link_cell long_table_cell(const struct long_table *table, int from, int to)
{
	const size_t *first = &table->first_of_sender[from];
	struct measurement key = {.from = (uint16_t)from, .to = (uint16_t)to};
	const struct measurement *link =
		bsearch(&key, table->measurements + *first, first[1] - *first, sizeof key, by_link);

	return link ? (struct link_cell){link->entry, {link->line, table->column}}
		    : (struct link_cell){.entry = empty_entry()};
}
