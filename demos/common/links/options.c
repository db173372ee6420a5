#include "common/links/options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "common/options.h"
#include "common/table/dialect.h"

enum {
	KEY_COLUMNS = 0x500,
	KEY_WHERE,
	KEY_DELIMITER,
	KEY_COMMENTS,
	KEY_NO_LINK,
	KEY_ZEROS,
	KEY_DIRECTED
};

const char *const zeros_names[] = {
	[ZEROS_DETECT] = "auto", [ZEROS_ARCS] = "arcs", [ZEROS_NONE] = "none", NULL};

static const struct argp_option flags[] = {
	{"columns", KEY_COLUMNS, "FROM,TO[,VALUE]", 0,
	 "Each row is a link, in these columns: names, or positions from 1", 0},
	{"where", KEY_WHERE, "COLUMN=VALUE", 0, "Read only such rows; may be repeated", 0},
	{"delimiter", KEY_DELIMITER, "CHAR", 0, "What parts the cells: a character, tab or space",
	 0},
	{"comments", KEY_COMMENTS, "CHARS", 0, "What starts a comment line (default #%)", 0},
	{"no-link", KEY_NO_LINK, "LIST", 0,
	 "Values that mean no link, such as -1,9999; '' is the empty cell", 0},
	{"zeros", KEY_ZEROS, "KIND", 0, "Zeros are arcs, or none (default auto: ask if in doubt)",
	 0},
	{"directed", KEY_DIRECTED, NULL, 0, "Use links only as listed, whatever the file says", 0},
	{0},
};

void no_link_add(struct links_options *options, const char *list)
{
	struct table_row items = row_of_list(list);

	for (int i = 0; !i || (size_t)i < items.count; i++) {
		struct table_cell item = table_cell(&items, i);
		struct no_link *added = &options->no_link[options->no_link_count];
		struct decimal number;

		if (options->no_link_count++ == MAX_NO_LINK || item.length >= sizeof added->text)
			fail("--no-link is '%.60s'; expected at most %d short values", list,
			     MAX_NO_LINK);
		memcpy(added->text, item.text, item.length + 1);
		added->number =
			decimal_parse(item.text, item.length, '.', &number) ? number.value : NAN;
	}
	free((void *)items.cells);
}

bool no_link_has(const struct links_options *options, const char *cell, const double *number)
{
	for (int i = 0; i < options->no_link_count; i++)
		if (number ? *number == options->no_link[i].number
			   : strcasecmp(cell, options->no_link[i].text) == 0)
			return true;
	return false;
}

static void add_where(struct links_options *options, const char *condition)
{
	size_t count = 0;

	while (options->where[count])
		count++;
	if (!strchr(condition, '=') || count + 1 == MAX_WHERE)
		fail("--where is '%.60s'; expected COLUMN=VALUE, at most %d times", condition,
		     MAX_WHERE - 1);
	options->where[count] = condition;
}

static char delimiter_named(const char *text)
{
	if (word_is(text, "tab|\\t|\t|space| "))
		return word_is(text, "space| ") ? SPACES : '\t';
	if (!ispunct(*text & 0xff) || *text == '"' || text[1])
		fail("--delimiter is '%.60s'; expected tab, space, or one character such as ';'",
		     text);
	return *text;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct links_options *options = state->input;

	switch (key) {
	case KEY_COLUMNS:
		options->columns = value;
		break;
	case KEY_WHERE:
		add_where(options, value);
		break;
	case KEY_DELIMITER:
		options->delimiter = delimiter_named(value);
		break;
	case KEY_COMMENTS:
		options->comments = value;
		break;
	case KEY_NO_LINK:
		no_link_add(options, value);
		break;
	case KEY_ZEROS:
		options->zeros =
			option_choice("--zeros", value, (struct choices)CHOICES(zeros_names));
		break;
	case KEY_DIRECTED:
		options->directed = true;
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	options->first_given =
		options->first_given ? options->first_given : flags[key - KEY_COLUMNS].name;
	return 0;
}

const struct argp links_argp = {.options = flags, .parser = parse};
