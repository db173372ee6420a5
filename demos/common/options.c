#include "common/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/decimal.h"

enum {
	KEY_JSON = 0x7000,
	KEY_SEED
};

static error_t parse_json(int key, char *value, struct argp_state *state)
{
	(void)value;
	if (key != KEY_JSON)
		return ARGP_ERR_UNKNOWN;
	*(bool *)state->input = true;
	return 0;
}

static const struct argp_option json_options[] = {
	{"json", KEY_JSON, NULL, 0, "Print the result as one JSON object", 0},
	{0},
};

const struct argp json_argp = {.options = json_options, .parser = parse_json};

static error_t parse_seed(int key, char *value, struct argp_state *state)
{
	uint64_t *seed = state->input;

	if (key == ARGP_KEY_INIT)
		*seed = 1;
	else if (key == KEY_SEED)
		*seed = option_unsigned("--seed", value, 0, UINT64_MAX);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option seed_options[] = {
	{"seed", KEY_SEED, "S", 0, "Seed of all random choices (default 1)", 0},
	{0},
};

const struct argp seed_argp = {.options = seed_options, .parser = parse_seed};

uint64_t option_unsigned(const char *option, const char *text, uint64_t least, uint64_t most)
{
	char *end;

	errno = 0;
	uint64_t value = strtoumax(text, &end, 10);

	if (*text < '0' || *text > '9' || *end || errno || value < least || value > most)
		fail("%s is '%.60s'; expected a whole number from %" PRIu64 " to %" PRIu64, option,
		     text, least, most);
	return value;
}

double option_real(const char *option, const char *text, double least, double most)
{
	struct decimal number;

	if (!decimal_parse(text, strlen(text), '.', &number) || number.value < least ||
	    number.value > most)
		fail("%s is '%.60s'; expected a number from %g to %g", option, text, least, most);
	return number.value;
}

uint64_t *option_unsigned_list(const char *option, const char *text, uint64_t least, uint64_t most,
			       size_t *count)
{
	char *copy = xstrdup(text), *rest = copy, *what = xasprintf("an item of %s", option);
	uint64_t *values = NULL;
	size_t capacity = 0;

	*count = 0;
	do {
		char *item = strsep(&rest, ",");

		values = xgrow(values, &capacity, *count + 1, sizeof *values);
		values[(*count)++] = option_unsigned(what, item + strspn(item, " "), least, most);
	} while (rest);
	free(what);
	free(copy);
	return values;
}

const char *choice_name(struct choices choices, size_t row)
{
	return *(const char *const *)((const char *)choices.rows + row * choices.row_size);
}

size_t option_choice(const char *option, const char *text, struct choices choices)
{
	char names[512] = "";
	const char *name;

	for (size_t row = 0; (name = choice_name(choices, row)); row++) {
		const char *before = choice_name(choices, row + 1) ? ", " : " or ";
		size_t used = strlen(names);

		if (strcmp(name, text) == 0)
			return row;
		snprintf(names + used, sizeof names - used, "%s%s", row ? before : "", name);
	}
	fail("%s is '%.60s'; expected %s", option, text, names);
}
