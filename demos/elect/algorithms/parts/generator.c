/*
 * The generator plays the view exchange on every port-numbered network of n nodes, twice. The first
 * pass lists the transfers that can occur at each depth, so that an index can stand for one. The
 * second merges every node's history of bits, sent and received, into a tree of instructions.
 */
#include "algorithms/parts/generator.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "algorithms/parts/view.h"
#include "network/network.h"

enum {
	MAX_DEPTH = 2 * GENERATOR_MAX_NODES - 2,
	MAX_ARCS = GENERATOR_MAX_NODES * (GENERATOR_MAX_NODES - 1)
};

/* Different strings, in ASCII order. */
struct table {
	char **rows;
	size_t count, capacity;
};

struct generator {
	struct generated_program *program;
	size_t capacity;
	struct table tables[MAX_DEPTH];
	/* Of the network in hand. The indices are by depth, and by the arc of a port. */
	struct string views[GENERATOR_MAX_NODES];
	uint32_t sent[MAX_DEPTH][MAX_ARCS], received[MAX_DEPTH][MAX_ARCS];
	struct string transfer;
};

/* The index of a string, which is added if it is new. */
static uint32_t table_index(struct table *table, const char *string)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		int order = strcmp(string, table->rows[middle]);

		if (order == 0)
			return (uint32_t)middle;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	table->rows = xgrow(table->rows, &table->capacity, table->count + 1, sizeof(char *));
	memmove(table->rows + low + 1, table->rows + low, (table->count++ - low) * sizeof(char *));
	table->rows[low] = xstrdup(string);
	return (uint32_t)low;
}

static unsigned index_width(const struct table *table)
{
	return (unsigned)greater(1, ceil_log2(table->count));
}

static void exchange_views(struct generator *generator, const struct network *network,
			   unsigned depth)
{
	struct table *table = &generator->tables[depth];
	const char *incoming[MAX_ARCS] = {0};

	for (uint32_t v = 0; v < network->n; v++) {
		for (unsigned port = 1; port <= network_degree(network, v); port++) {
			uint32_t arc = network_arc(network, v, port);
			uint32_t back =
				network_arc(network, network->heads[arc], network->back[arc]);

			view_transfer(&generator->transfer, port, &generator->views[v]);

			uint32_t index = table_index(table, generator->transfer.symbols);

			generator->sent[depth][arc] = generator->received[depth][back] = index;
			incoming[back] = table->rows[index];
		}
	}
	for (uint32_t v = 0; v < network->n; v++) {
		view_open(&generator->views[v]);
		for (unsigned port = 1; port <= network_degree(network, v); port++) {
			const char *transfer = incoming[network_arc(network, v, port)];

			view_add(&generator->views[v], port, transfer, strlen(transfer));
		}
		view_close(&generator->views[v]);
	}
}

static void play(const struct network *network, void *data)
{
	struct generator *generator = data;

	for (uint32_t v = 0; v < network->n; v++) {
		view_open(&generator->views[v]);
		view_close(&generator->views[v]);
	}
	for (unsigned depth = 0; depth < 2 * network->n - 2; depth++)
		exchange_views(generator, network, depth);
}

/* The instruction that a branch leads to. If there is none yet, `fresh` becomes it. */
static struct instruction *follow(struct generated_program *program, uint32_t *branch,
				  struct instruction fresh)
{
	if (*branch == 0) {
		*branch = ++program->length;
		program->code[*branch] = fresh;
	}
	return &program->code[*branch];
}

/* Follow the instructions that pass an index on each port, and return the branch after them. */
static uint32_t *follow_indices(struct generated_program *program, uint32_t *branch,
				enum operation operation, const uint32_t *indices, unsigned degree,
				unsigned width)
{
	for (unsigned port = 1; port <= degree; port++) {
		for (unsigned place = width; place-- > 0;) {
			uint8_t bit = indices[port - 1] >> place & 1;
			struct instruction fresh = {operation, (uint8_t)port, bit, {0, 0}};

			branch = &follow(program, branch, fresh)->next[bit];
		}
	}
	return branch;
}

static void merge_history(struct generator *generator, const struct network *network, uint32_t v)
{
	struct generated_program *program = generator->program;
	unsigned degree = network_degree(network, v);
	size_t history = 2 * (size_t)degree * program->bits_per_arc + 1;
	uint32_t first = network->first[v], *branch = &program->entry[degree];

	/* Room for it all, as branches point into the code. */
	program->code = xgrow(program->code, &generator->capacity, 1 + program->length + history,
			      sizeof(*program->code));
	for (unsigned depth = 0; depth < 2 * network->n - 2; depth++) {
		unsigned width = index_width(&generator->tables[depth]);

		branch = follow_indices(program, branch, SEND, generator->sent[depth] + first,
					degree, width);
		branch = follow_indices(program, branch, RECEIVE,
					generator->received[depth] + first, degree, width);
	}
	if (*branch == 0) {
		enum verdict verdict = view_verdict(&generator->views[v], network->n);

		follow(program, branch, (struct instruction){HALT, 0, (uint8_t)verdict, {0, 0}});
	}
}

static void play_and_merge(const struct network *network, void *generator)
{
	play(network, generator);
	for (uint32_t v = 0; v < network->n; v++)
		merge_history(generator, network, v);
}

static void generate(struct generated_program *program, unsigned n)
{
	struct generator generator = {.program = program};

	network_for_each(n, play, &generator);
	for (unsigned depth = 0; depth < 2 * n - 2; depth++)
		program->bits_per_arc += index_width(&generator.tables[depth]);
	network_for_each(n, play_and_merge, &generator);

	for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
		for (size_t row = 0; row < generator.tables[depth].count; row++)
			free(generator.tables[depth].rows[row]);
		free(generator.tables[depth].rows);
	}
	for (unsigned v = 0; v < n; v++)
		free(generator.views[v].symbols);
	free(generator.transfer.symbols);
}

const struct generated_program *generated_program(unsigned n)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct generated_program programs[GENERATOR_MAX_NODES + 1];

	pthread_mutex_lock(&lock);
	if (programs[n].length == 0)
		generate(&programs[n], n);
	pthread_mutex_unlock(&lock);
	return &programs[n];
}
