/* The generated program with one bit of memory, against worked values. */
#include <stdlib.h>
#include <string.h>

#include "algorithms/parts/generator.h"
#include "algorithms/parts/view.h"
#include "fixture.h"

TestSuite(generator, .timeout = 240);

enum {
	MOST_NODES = SANITIZED ? 3 : 4
};

Test(generator, the_indexed_program_has_the_known_size)
{
	static const unsigned instructions[] = {1, 5, 291, 106303}, histories[] = {1, 1, 7, 428};

	for (unsigned n = 1; n <= MOST_NODES; n++) {
		const struct generated_program *program = generated_program(n);
		unsigned halts = 0;

		for (uint32_t address = 1; address <= program->length; address++)
			halts += program->code[address].operation == HALT;
		cr_assert_eq(program->length, instructions[n - 1]);
		cr_assert_eq(halts, histories[n - 1]);
	}
}

/* The symbols that nodes send and receive, each history once, after a letter for its degree. */
struct histories {
	char *all[428];
	size_t count;
};

static void add_port(struct string *string, unsigned port)
{
	if (port > 1)
		add_port(string, port / 2);
	string_add(string, port % 2 ? "1" : "0", 1);
}

static void add_view(struct string *string, const struct network *network, uint32_t v,
		     unsigned depth);

static void add_transfer(struct string *string, const struct network *network, uint32_t v,
			 unsigned port, unsigned depth)
{
	add_port(string, port);
	add_view(string, network, v, depth);
}

static void add_incoming(struct string *string, const struct network *network, uint32_t v,
			 unsigned port, unsigned depth)
{
	uint32_t arc = network_arc(network, v, port);

	add_transfer(string, network, network->heads[arc], network->back[arc], depth);
}

static void add_view(struct string *string, const struct network *network, uint32_t v,
		     unsigned depth)
{
	string_add(string, "(", 1);
	for (unsigned port = 1; depth > 0 && port <= network_degree(network, v); port++) {
		add_port(string, port);
		string_add(string, ".", 1);
		add_incoming(string, network, v, port, depth - 1);
	}
	string_add(string, ")", 1);
}

/* Node 0 is enough, as the listing of networks puts every node there in turn. */
static void record_history(const struct network *network, void *data)
{
	struct histories *histories = data;
	struct string history = {0};
	unsigned degree = network_degree(network, 0);

	string_add(&history, &"abcd"[degree], 1);
	for (unsigned depth = 0; depth < 2 * network->n - 2; depth++) {
		for (unsigned port = 1; port <= degree; port++)
			add_transfer(&history, network, 0, port, depth);
		for (unsigned port = 1; port <= degree; port++)
			add_incoming(&history, network, 0, port, depth);
	}
	for (size_t i = 0; i < histories->count; i++) {
		if (strcmp(histories->all[i], history.symbols) == 0) {
			free(history.symbols);
			return;
		}
	}
	cr_assert_lt(histories->count, COUNT_OF(histories->all));
	histories->all[histories->count++] = history.symbols;
}

/* Those of the bits that agree, and the one that receives the first that does not. */
static uint64_t shared_instructions(const char *a, const char *b)
{
	static const char alphabet[] = "()01.";
	size_t same = 0;

	while (a[same] == b[same])
		same++;
	if (same == 0)
		return 0;

	ptrdiff_t difference =
		(strchr(alphabet, a[same]) - alphabet) ^ (strchr(alphabet, b[same]) - alphabet);

	return BITS_PER_SYMBOL * (same - 1) + (unsigned)__builtin_ctzl(difference) + 1;
}

/* The size of the program that the indices replace. */
Test(generator, whole_strings_would_take_the_known_size)
{
	static const uint64_t instructions[] = {1, 67, 8583, 17767284};

	for (unsigned n = 1; n <= MOST_NODES; n++) {
		struct histories histories = {0};
		uint64_t total = 0;

		network_for_each(n, record_history, &histories);
		for (size_t i = 0; i < histories.count; i++) {
			uint64_t shared = 0;

			for (size_t j = 0; j < i; j++)
				shared = greater(shared, shared_instructions(histories.all[i],
									     histories.all[j]));
			total += BITS_PER_SYMBOL * (strlen(histories.all[i]) - 1) + 1 - shared;
		}
		cr_assert_eq(total, instructions[n - 1]);
		for (size_t i = 0; i < histories.count; i++)
			free(histories.all[i]);
	}
}
