#include "broadcast/commands/input_flags.h"

#include <string.h>

enum {
	KEY_BANDWIDTH = 0x300,
	KEY_UNIT,
	KEY_COLUMNS,
	KEY_BANDWIDTH_COLUMNS,
	KEY_NO_LINK,
	KEY_NODES,
	KEY_WITHOUT
};

static const struct argp_option options[] = {
	{"bandwidth", KEY_BANDWIDTH, "FILE", 0,
	 "A table of rates. A link then costs --size over its rate, plus its latency if there is a "
	 "TABLE too",
	 0},
	{"unit", KEY_UNIT, "LIST", 0,
	 "The unit of the times, of the rates or of both, such as ms,Gbit/s (default: from the "
	 "header or the cells)",
	 0},
	{"columns", KEY_COLUMNS, "FROM,TO,VALUE", 0,
	 "The table has a row for each link, in these columns: names, or numbers from 1", 0},
	{"bandwidth-columns", KEY_BANDWIDTH_COLUMNS, "LIST", 0,
	 "The same for the rates, where there are two tables", 0},
	{"no-link", KEY_NO_LINK, "LIST", 0, "Cells that mean no link, such as 0 or n/a,-1", 0},
	{"nodes", KEY_NODES, "LIST", 0, "Use only these nodes of the table", 0},
	{"without", KEY_WITHOUT, "LIST", 0, "Use all nodes of the table but these", 0},
	{0},
};

void option_names(const char *option, const char *list, struct names *names)
{
	int before = names->count;

	names_add_list(names, list);
	if (names->count == before)
		fail("%s is empty; expected a list such as a,b", option);
}

static void set_columns(const char *option, const char *list, struct names *columns)
{
	names_free(columns);
	names_add_list(columns, list);
	if (columns->count < 2 || columns->count > 3)
		fail("%s is '%.60s'; expected FROM,TO,VALUE or FROM,TO", option, list);
}

static void set_units(const char *list, struct table_options *tables)
{
	struct names items = {0};

	option_names("--unit", list, &items);
	for (int i = 0; i < items.count; i++) {
		enum unit_id unit = unit_named(items.items[i]);

		if (!unit || unit == BITS_OR_BYTES)
			fail("--unit lists '%.60s'; expected a time such as ms, or a rate such as "
			     "Mbit/s or MB/s",
			     items.items[i]);
		tables[quantity_of(unit)].unit = unit;
	}
	names_free(&items);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct input_flags *flags = state->input;
	struct input_options *input = &flags->options;

	switch (key) {
	case KEY_BANDWIDTH:
		input->tables[RATE].path = value;
		break;
	case KEY_UNIT:
		set_units(value, input->tables);
		break;
	case KEY_COLUMNS:
		set_columns("--columns", value, &input->tables[TIME].columns);
		break;
	case KEY_BANDWIDTH_COLUMNS:
		set_columns("--bandwidth-columns", value, &input->tables[RATE].columns);
		break;
	case KEY_NO_LINK:
		option_names("--no-link", value, &input->no_link);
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

const struct argp input_argp = {.options = options, .parser = parse};

void input_flags_finish(struct input_flags *flags)
{
	struct table_options *times = &flags->options.tables[TIME];
	struct table_options *rates = &flags->options.tables[RATE];

	if (!rates->path && (rates->unit || rates->columns.count))
		fail("%s is for rates; give their table as --bandwidth FILE, with --size",
		     rates->unit ? "that --unit" : "--bandwidth-columns");
	if (!times->path && times->unit)
		fail("--unit %s is for a table of times, and there is none; with --bandwidth, "
		     "results are in seconds",
		     units[times->unit].name);
	if (times->path && rates->path && !strcmp(times->path, "-") && !strcmp(rates->path, "-"))
		fail("both tables are standard input; expected a file for one of them");
	if (!times->path && times->columns.count) {
		names_free(&rates->columns);
		rates->columns = times->columns;
		times->columns = (struct names){0};
	}
}
