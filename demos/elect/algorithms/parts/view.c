#include "algorithms/parts/view.h"

#include <stdlib.h>
#include <string.h>

#include "network/network.h"

void string_add(struct string *string, const char *symbols, size_t length)
{
	string->symbols = xgrow(string->symbols, &string->capacity, string->length + length + 1, 1);
	memcpy(string->symbols + string->length, symbols, length);
	string->length += length;
	string->symbols[string->length] = '\0';
}

static void add_port(struct string *string, unsigned port)
{
	for (unsigned digit = bit_length(port); digit-- > 0;)
		string_add(string, port >> digit & 1 ? "1" : "0", 1);
}

void view_open(struct string *view)
{
	view->length = 0;
	string_add(view, "(", 1);
}

void view_add(struct string *view, unsigned port, const char *transfer, size_t length)
{
	add_port(view, port);
	string_add(view, ".", 1);
	string_add(view, transfer, length);
}

void view_close(struct string *view)
{
	string_add(view, ")", 1);
}

void view_transfer(struct string *transfer, unsigned port, const struct string *view)
{
	transfer->length = 0;
	add_port(transfer, port);
	string_add(transfer, view->symbols, view->length);
}

/* Copy the view that starts at `view`, cut off at `depth`. */
static void cut(char *copy, const char *view, unsigned depth)
{
	unsigned open = 0;

	do {
		unsigned after = open + (*view == '(') - (*view == ')');

		if (lesser(open, after) <= depth)
			*copy++ = *view;
		open = after;
		view++;
	} while (open > 0);
	*copy = '\0';
}

/* The number, in a view, of which `digit` is a part or the end. */
static unsigned long port_around(const char *digit)
{
	while (digit[-1] != '.')
		digit--;
	return strtoul(digit, NULL, 2);
}

/* Whether a is the smaller of two different views: it has the first walk in which they differ. */
static bool is_smaller(const char *a, const char *b)
{
	char *cut_a = xmalloc(strlen(a) + 1, 1), *cut_b = xmalloc(strlen(b) + 1, 1);
	unsigned depth = 0;
	size_t at = 0;
	bool smaller;

	do {
		depth++;
		cut(cut_a, a, depth);
		cut(cut_b, b, depth);
	} while (strcmp(cut_a, cut_b) == 0);
	while (cut_a[at] == cut_b[at])
		at++;
	if (cut_a[at] == ')' || cut_b[at] == ')')
		smaller = cut_b[at] == ')';
	else
		smaller = port_around(cut_a + at) < port_around(cut_b + at);
	free(cut_a);
	free(cut_b);
	return smaller;
}

/* Collect the different views of depth n - 1 within n - 1 hops. The first is the node's own. */
static unsigned collect_views(const struct string *view, unsigned n, char **different)
{
	char *found = xmalloc(view->length + 1, 1);
	unsigned count = 0, open = 0;

	for (const char *at = view->symbols; *at && count < n; at++) {
		if (*at == ')')
			open--;
		if (*at != '(' || open++ >= n)
			continue;

		unsigned known = 0;

		cut(found, at, n - 1);
		while (known < count && strcmp(found, different[known]) != 0)
			known++;
		if (known == count)
			different[count++] = xstrdup(found);
	}
	free(found);
	return count;
}

enum verdict view_verdict(const struct string *view, unsigned n)
{
	char **different = xcalloc(n, sizeof(*different));
	unsigned count = collect_views(view, n, different);
	enum verdict verdict = count < n ? IMPOSSIBLE : LEADER;

	for (unsigned other = 1; other < count && verdict == LEADER; other++)
		if (is_smaller(different[other], different[0]))
			verdict = FOLLOWER;
	for (unsigned i = 0; i < count; i++)
		free(different[i]);
	free(different);
	return verdict;
}

uint64_t view_traffic(const struct network *network, uint64_t cap)
{
	uint32_t n = network->n;
	uint64_t *lengths = xmalloc(2 * (size_t)n, sizeof(*lengths)), total = 0;

	for (uint32_t v = 0; v < n; v++)
		lengths[v] = 2;
	for (uint32_t depth = 0; depth < 2 * n - 2 && total <= cap && total < UINT64_MAX; depth++) {
		const uint64_t *now = lengths + (depth % 2 ? n : 0);
		uint64_t *next = lengths + (depth % 2 ? 0 : n);

		for (uint32_t v = 0; v < n; v++) {
			next[v] = 2;
			for (unsigned port = 1; port <= network_degree(network, v); port++) {
				uint32_t arc = network_arc(network, v, port);
				uint64_t transfer = plus(bit_length(network->back[arc]),
							 now[network->heads[arc]]);

				total = plus(total, transfer);
				next[v] = plus(next[v], plus(bit_length(port) + 1, transfer));
			}
		}
	}
	free(lengths);
	return total;
}
