#include "broadcast/input/measurements.h"

#include <stdlib.h>

#include "broadcast/input/label.h"
#include "common/alloc.h"
#include "common/links.h"

struct repeat {
	uint16_t from, to;
	struct entry entry;
};

struct reading {
	struct measurements *table;
	const struct input_options *options;
	struct name_list *left_out;
	struct links links;
	struct unit_evidence evidence;
	struct repeat *repeats; /* measurements of a link after its first */
	size_t repeat_count, repeat_capacity, link_count, placed;
	bool is_placed[MAX_NODES];
};

#define REFUSE(reading, line, ...) \
	problem_at((reading)->links.problem, (reading)->table->file, line, __VA_ARGS__)

static bool add_node(void *context, const char *name, enum role end, size_t line, uint32_t *node)
{
	struct reading *reading = context;
	const struct input_options *options = reading->options;
	struct name_list *nodes = &reading->table->nodes;
	bool is_left_out = name_list_find(&options->without, name) != NO_NAME;

	(void)end;
	*node = LEFT_OUT;
	if (is_left_out)
		name_list_add(reading->left_out, name);
	if (is_left_out || (options->only.count && name_list_find(&options->only, name) == NO_NAME))
		return true;
	if (nodes->count == MAX_NODES && name_list_find(nodes, name) == NO_NAME)
		return REFUSE(reading, line,
			      "the table is over the limit of %d nodes; choose some with --nodes",
			      MAX_NODES);
	*node = (uint32_t)name_list_add(nodes, name);
	/* Letter case does not count, and a matrix's nodes are spelled as its rows are. */
	if (reading->links.is_matrix)
		memcpy(nodes->items[*node], name, strlen(name) + 1);
	return true;
}

/* A node that is only seen beside those that are left out comes last, and so is not the root. */
static void place(struct reading *reading, uint32_t node)
{
	if (!reading->is_placed[node])
		reading->table->order[reading->placed++] = (int)node;
	reading->is_placed[node] = true;
}

static void store(struct reading *reading, uint32_t from, uint32_t to, struct entry entry)
{
	struct sender *sender = &reading->table->senders[from];
	size_t known = sender->capacity, nodes = (size_t)reading->table->nodes.count;

	if (to >= known) {
		sender->entries = xgrow(sender->entries, &sender->capacity,
					reading->links.is_matrix ? nodes : to + 1, sizeof entry);
		while (known < sender->capacity)
			sender->entries[known++] = empty_entry();
	}
	if (is_empty(sender->entries[to])) {
		sender->entries[to] = entry;
		reading->link_count++;
		return;
	}
	reading->repeats = xgrow(reading->repeats, &reading->repeat_capacity,
				 reading->repeat_count + 1, sizeof *reading->repeats);
	reading->repeats[reading->repeat_count++] =
		(struct repeat){(uint16_t)from, (uint16_t)to, entry};
}

static bool add_link(void *context, const struct link *link)
{
	struct reading *reading = context;
	const char *noun = reading->evidence.quantity == TIME ? "cost" : "rate";
	struct decimal value = link->value;

	place(reading, link->ends[0]);
	place(reading, link->ends[1]);
	if (link->gap || link->ends[0] == link->ends[1])
		return true;
	if (value.value < 0)
		return REFUSE(
			reading, link->line,
			"the %s in column %d is negative; expected 0 or more, unless --no-link %g "
			"says that it is no link",
			noun, link->column + 1, value.value);

	/* Programs often write more digits than a double has, and than 63 bits hold. */
	struct entry entry = value.exact
				     ? (struct entry){value.digits, (int8_t)value.places, NO_UNIT}
				     : entry_near(value.value);

	if (entry.digits == INT64_MAX || value.places > DECIMAL_MAX_PLACES)
		return REFUSE(reading, link->line,
			      "the %s in column %d is too %s; use another unit, and an empty cell "
			      "for no link",
			      noun, link->column + 1, value.value > 1 ? "great" : "small");
	if (!evidence_add_cell(&reading->evidence, link, &entry, reading->links.problem))
		return false;
	store(reading, link->ends[0], link->ends[1], entry);
	if (link->both_ways)
		store(reading, link->ends[1], link->ends[0], entry);
	return true;
}

static struct entry converted(const struct measurements *table, struct entry entry)
{
	if (!entry.unit || entry.unit == table->unit)
		return entry;
	return entry_near(entry_value(entry) * units[entry.unit].factor /
			  units[table->unit].factor);
}

static struct entry listed(const struct measurements *table, int from, int to)
{
	const struct sender *sender = &table->senders[from];

	return (size_t)to < sender->capacity ? converted(table, sender->entries[to])
					     : empty_entry();
}

struct entry measurement(const struct measurements *table, int from, int to)
{
	struct entry entry = listed(table, table->order[from], table->order[to]);

	return is_empty(entry) && table->is_symmetric
		       ? listed(table, table->order[to], table->order[from])
		       : entry;
}

static int by_link_and_value(const void *first, const void *second)
{
	const struct repeat *a = first, *b = second;
	double difference = entry_value(a->entry) - entry_value(b->entry);

	if (a->from != b->from || a->to != b->to)
		return a->from != b->from ? a->from - b->from : a->to - b->to;
	return (difference > 0) - (difference < 0);
}

static void take_medians(struct reading *reading)
{
	struct measurements *table = reading->table;
	size_t later = reading->repeat_count, count = later, repeated = 0;
	struct repeat *all = reading->repeats = xrealloc(reading->repeats, 2 * later, sizeof *all);

	/* Each link's first measurement joins the others. */
	for (size_t i = 0; i < later; i++) {
		struct entry *first = &table->senders[all[i].from].entries[all[i].to];

		all[i].entry = converted(table, all[i].entry);
		if (!is_empty(*first))
			all[count++] =
				(struct repeat){all[i].from, all[i].to, converted(table, *first)};
		*first = empty_entry();
	}
	qsort(all, count, sizeof *all, by_link_and_value);
	for (size_t first = 0, end = 0; first < count; first = end, repeated++) {
		while (end < count && all[end].from == all[first].from &&
		       all[end].to == all[first].to)
			end++;

		struct entry low = all[(first + end - 1) / 2].entry,
			     high = all[(first + end) / 2].entry;

		table->senders[all[first].from].entries[all[first].to] =
			(end - first) % 2 ? low
					  : entry_near((entry_value(low) + entry_value(high)) / 2);
	}
	if (repeated)
		remark_add(&reading->links.choice.remark,
			   "%zu of %zu links %s repeated measurements; the median of each is used",
			   repeated, reading->link_count, repeated == 1 ? "has" : "have");
}

/* A list is a triangle too if it has each pair once, and the nodes send to 0, 1, 2 and so on
 * others. */
static bool is_triangle(struct reading *reading)
{
	const struct measurements *table = reading->table;
	int nodes = table->nodes.count;
	bool is_degree[MAX_NODES] = {false}, are_distinct = true;

	if (!table->is_list || nodes < 3 || reading->links.list.direction)
		return reading->links.is_triangle;
	for (int from = 0; from < nodes; from++) {
		int degree = 0;

		for (int to = 0; to < nodes; to++) {
			if (is_empty(listed(table, from, to)))
				continue;
			if (!is_empty(listed(table, to, from)))
				return false;
			degree++;
		}
		are_distinct &= !is_degree[degree];
		is_degree[degree] = true;
	}
	if (!are_distinct)
		remark_add(&reading->links.choice.remark,
			   "no link is listed in both directions, so each is one-way unless you "
			   "add --symmetric");
	return are_distinct;
}

static bool finish(struct reading *reading)
{
	const struct input_options *options = reading->options;
	const struct links *links = &reading->links;
	struct measurements *table = reading->table;

	for (int i = 0; i < options->only.count; i++)
		if (name_list_find(&table->nodes, options->only.items[i]) == NO_NAME &&
		    name_list_find(&options->without, options->only.items[i]) == NO_NAME)
			return REFUSE(reading, 0,
				      "--nodes lists '%.60s'; expected the %s of a node here",
				      options->only.items[i],
				      links->has_names ? "name" : "row number, from 0,");
	if (!table->nodes.count)
		return REFUSE(reading, 0, "there is no node to plan for; expected at least one");
	if (!evidence_settle(&reading->evidence, &table->unit, links->problem))
		return false;
	table->has_names = links->has_names;
	table->is_list = !links->is_matrix;
	table->is_symmetric =
		options->symmetric || (!options->links.directed && is_triangle(reading));
	for (int i = 0; i < table->nodes.count; i++)
		if (table->is_list)
			place(reading, (uint32_t)i);
		else
			table->order[i] = (int)links->row_nodes[i];
	take_medians(reading);
	if (table->is_list)
		names_remark_on_twins(table->nodes.keys, &reading->links.choice.remark);
	if (links->choice.remark)
		notice("%s: %s", table->file, links->choice.remark);
	return true;
}

static bool is_unit(const char *word)
{
	return unit_named(word);
}

bool measurements_read(struct measurements *table, enum quantity quantity,
		       const struct input_options *options, struct name_list *left_out,
		       struct problem *problem)
{
	const struct table_options *own = &options->tables[quantity];
	struct textfile_options how = {
		.unpack = true, .cr_ends_lines = true, .shows_progress = true};
	struct reading reading = {.table = table, .options = options, .left_out = left_out};
	struct links *links = &reading.links;
	struct textfile file;

	if (!textfile_open(&file, own->path, how, problem))
		return false;
	*table = (struct measurements){file.name,
				       .senders = xcalloc(MAX_NODES, sizeof *table->senders)};
	table->order = xmalloc(MAX_NODES, sizeof *table->order);
	*links = (struct links){&file, options->links, .problem = problem};
	links->options.columns = own->columns;
	links->client = (struct links_client){quantity == TIME ? MEASURE_TIME : MEASURE_RATE,

					      .context = &reading,
					      add_node,
					      add_link,
					      is_unit,
					      rate_label};

	bool sound = links_open(links) &&
		     evidence_start(&reading.evidence, links, quantity, options) &&
		     links_read(links);

	sound = textfile_check(&file, sound, problem);
	textfile_close(&file);
	sound = sound && finish(&reading);
	if (!sound && quantity == RATE && options->tables[TIME].path &&
	    strstr(problem->text, "--columns"))
		strncat(problem->text, "; for the rates, that flag is --bandwidth-columns",
			sizeof problem->text - strlen(problem->text) - 1);
	links_close(links);
	free(reading.repeats);
	return sound;
}

void measurements_free(struct measurements *table)
{
	for (int node = 0; node < table->nodes.count; node++)
		free(table->senders[node].entries);
	free(table->senders);
	free(table->order);
	name_list_free(&table->nodes);
}
