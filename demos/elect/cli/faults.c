/* The lists of --wake, --crash and --lose. */
#include <stdlib.h>
#include <string.h>

#include "cli/setup.h"

/* Cut the next item off a list, into as many fields as `form`, such as "POS:ROUND", has. */
static void split_item(const char *option, const char *form, char **list, char **fields,
		       size_t count)
{
	char *item = strsep(list, ",");
	size_t found = 1;

	for (const char *at = item; *at; at++)
		found += *at == ':';
	if (found != count)
		fail("%s has the item '%.60s'; expected %s", option, item, form);
	item += strspn(item, " ");
	for (size_t i = 0; i < count; i++)
		fields[i] = strsep(&item, ":");
}

static uint64_t field(const char *name, const char *option, const char *text, uint64_t least,
		      uint64_t most)
{
	char what[32];

	snprintf(what, sizeof(what), "a %s in %s", name, option);
	return option_unsigned(what, text, least, most);
}

uint64_t *parse_rounds(const char *option, const char *text, uint32_t n)
{
	uint64_t *rounds = xcalloc(n, sizeof(*rounds));
	char *copy = xstrdup(text), *fields[2];

	for (char *list = copy; list;) {
		split_item(option, "POS:ROUND", &list, fields, COUNT_OF(fields));

		uint32_t position = (uint32_t)field("position", option, fields[0], 0, n - 1);

		if (rounds[position])
			fail("%s has position %u twice; expected one round for each", option,
			     position);
		rounds[position] = field("round", option, fields[1], 1, LAST_ROUND);
	}
	free(copy);
	return rounds;
}

static unsigned parse_link(const char *text, const struct network *network, uint32_t position)
{
	uint32_t n = network->n, degree = network_degree(network, position);
	bool next = strcmp(text, "next") == 0;

	if (!next && strcmp(text, "previous") != 0) {
		if (*text < '0' || *text > '9')
			fail("a link in --lose is '%.60s'; expected next, previous or a port "
			     "number",
			     text);
		return (unsigned)field("port", "--lose", text, 1, degree);
	}

	uint32_t neighbour = (next ? position + 1 : position + n - 1) % n;
	unsigned port = next ? NEXT : PREVIOUS;

	/* The ring's own port comes first: on a ring of one or two, both lead to the same place. */
	if (port > degree || network->heads[network_arc(network, position, port)] != neighbour)
		port = network_port_to(network, position, neighbour);
	if (port == 0)
		fail("--lose: position %u has no link to the %s position, %u; expected a port "
		     "number",
		     position, text, neighbour);
	return port;
}

struct loss *parse_losses(const char *text, const struct network *network, size_t *count)
{
	struct loss *losses = NULL;
	size_t capacity = 0;
	char *copy = xstrdup(text), *list = copy, *fields[3];

	*count = 0;
	do {
		split_item("--lose", "ROUND:POS:LINK", &list, fields, COUNT_OF(fields));

		uint64_t round = field("round", "--lose", fields[0], 1, LAST_ROUND);
		uint32_t sender =
			(uint32_t)field("position", "--lose", fields[1], 0, network->n - 1);
		unsigned port = parse_link(fields[2], network, sender);

		losses = xgrow(losses, &capacity, *count + 1, sizeof(*losses));
		losses[(*count)++] = (struct loss){round, network_arc(network, sender, port)};
	} while (list);
	qsort(losses, *count, sizeof(*losses), compare_losses);
	free(copy);
	return losses;
}
