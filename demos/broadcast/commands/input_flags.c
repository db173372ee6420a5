#include "broadcast/commands/input_flags.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/options.h"
#include "common/table/splitter.h"

enum {
	KEY_BANDWIDTH = 0x300,
	KEY_UNIT,
	KEY_BANDWIDTH_COLUMNS,
	KEY_FORMAT,
	KEY_NODES,
	KEY_WITHOUT
};

const char *const form_names[] = {
	[FORM_DETECT] = "auto", [FORM_MATRIX] = "matrix", [FORM_LIST] = "list", NULL};

static const struct argp_option options[] = {
	{"bandwidth", KEY_BANDWIDTH, "FILE", 0,
	 "A table of rates. A link then costs --size over its rate, plus its latency if there is a "
	 "TABLE too",
	 0},
	{"unit", KEY_UNIT, "LIST", 0,
	 "The unit of the times, of the rates or of both, such as ms,Gbit/s (default: from the "
	 "header or the cells)",
	 0},
	{"bandwidth-columns", KEY_BANDWIDTH_COLUMNS, "LIST", 0,
	 "--columns for the rates, where there are two tables", 0},
	{"format", KEY_FORMAT, "NAME", 0, "matrix, or list for a row for each link (default auto)",
	 0},
	{"nodes", KEY_NODES, "LIST", 0, "Use only these nodes of the table", 0},
	{"without", KEY_WITHOUT, "LIST", 0, "Use all nodes of the table but these", 0},
	{0},
};

void option_names(const char *option, const char *list, struct name_list *names)
{
	int before = names->count;

	name_list_add_all(names, list);
	if (names->count == before)
		fail("%s is empty; expected a list such as a,b", option);
}

static void set_units(const char *list, struct table_options *tables)
{
	struct name_list items = {0};

	option_names("--unit", list, &items);
	for (int i = 0; i < items.count; i++) {
		enum unit_id unit = unit_named(items.items[i]);

		if (!unit || unit == BITS_OR_BYTES)
			fail("--unit lists '%.60s'; expected a time such as ms, or a rate such as "
			     "Mbit/s or MB/s",
			     items.items[i]);
		tables[quantity_of(unit)].unit = unit;
	}
	name_list_free(&items);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct input_flags *flags = state->input;
	struct input_options *input = &flags->options;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &input->links;
		return 0;
	case KEY_BANDWIDTH:
		input->tables[RATE].path = value;
		break;
	case KEY_UNIT:
		set_units(value, input->tables);
		break;
	case KEY_BANDWIDTH_COLUMNS:
		input->tables[RATE].columns = value;
		break;
	case KEY_FORMAT:
		input->links.form =
			option_choice("--format", value, (struct choices)CHOICES(form_names));
		break;
	case KEY_NODES:
		option_names("--nodes", value, &input->only);
		break;
	case KEY_WITHOUT:
		option_names("--without", value, &input->without);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	if (!flags->first_given)
		flags->first_given = options[key - KEY_BANDWIDTH].name;
	return 0;
}

static const struct argp_child children[] = {{.argp = &links_argp}, {0}};

const struct argp input_argp = {.options = options, .parser = parse, .children = children};

void input_flags_finish(struct input_flags *flags)
{
	const struct links_options *links = &flags->options.links;
	struct table_options *times = &flags->options.tables[TIME];
	struct table_options *rates = &flags->options.tables[RATE];

	if (!rates->path && (rates->unit || rates->columns))
		fail("%s is for rates; give their table as --bandwidth FILE, with --size",
		     rates->unit ? "that --unit" : "--bandwidth-columns");
	if (!times->path && times->unit)
		fail("--unit %s is for a table of times, and there is none; with --bandwidth, "
		     "results are in seconds",
		     units[times->unit].name);
	if (times->path && rates->path && !strcmp(times->path, "-") && !strcmp(rates->path, "-"))
		fail("both tables are standard input; expected a file for one of them");
	flags->first_given = flags->first_given ? flags->first_given : links->first_given;
	if (links->columns)
		(times->path ? times : rates)->columns = links->columns;
	if (!times->path || !times->columns || !rates->path || rates->columns ||
	    strcmp(times->path, rates->path) != 0)
		return;

	/* One file with both quantities has the same sender and receiver for each. */
	struct table_row items = row_of_list(times->columns);

	snprintf(flags->ends, sizeof flags->ends, "\"%s\",\"%s\"", table_cell(&items, 0).text,
		 table_cell(&items, 1).text);
	rates->columns = flags->ends;
	free((void *)items.cells);
}
