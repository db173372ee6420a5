/*
 * Election with one bit of memory. Every node runs the program that parts/generator.c makes for n.
 * What a node knows is in its program counter, which this measure of space leaves out.
 */
#include "algorithms/parts/bit.h"
#include "algorithms/parts/generator.h"
#include "network/network.h"

struct machine {
	const struct instruction *code, *counter;
	bool bit;
};

/* Run from an instruction up to the next that receives or halts. */
static void run_from(struct node *self, struct machine *machine, uint32_t address)
{
	const struct instruction *at = &machine->code[address];

	for (; at->operation == SEND; at = &machine->code[at->next[at->value]])
		bit_send(self, at->port, at->value);
	if (at->operation == RECEIVE)
		node_listen(self, at->port);
	else
		node_halt(self, at->value);
	machine->counter = at;
}

static void start(struct node *self, void *state)
{
	const struct generated_program *program = generated_program(node_count(self));
	struct machine *machine = state;

	machine->code = program->code;
	run_from(self, machine, program->entry[node_degree(self)]);
}

static void receive(struct node *self, void *state, unsigned port, const void *message, size_t size)
{
	struct machine *machine = state;

	(void)port, (void)size;
	machine->bit = bit_of(message);
	run_from(self, machine, machine->counter->next[machine->bit]);
}

/* The machine has no other variable, so this cannot vary. */
static uint64_t state_bits(const void *state)
{
	const struct machine *machine = state;

	return bit_message_bits(&machine->bit, sizeof(machine->bit));
}

static struct forecast forecast(const struct network *network, uint64_t budget)
{
	uint64_t bits = (uint64_t)generated_program(network->n)->bits_per_arc * network->arcs;

	(void)budget;
	return (struct forecast){.messages = bits, .cost = bits};
}

static struct bounds bounds(const struct facts *facts)
{
	return (struct bounds){
		.message_bits = at_most(facts->arcs > 0),
		.state_bits = at_most(1),
		.total_bits = at_most(facts->messages),
	};
}

static char *describe_state(const void *state)
{
	const struct machine *machine = state;

	return xasprintf("bit %d, instruction %td", machine->bit, machine->counter - machine->code);
}

const struct algorithm one_bit_algorithm = {
	.name = "one-bit",
	.title = "The one-bit program",
	.state_size = sizeof(struct machine),
	.describe_state = describe_state,
	.anonymous.start = start,
	.anonymous.receive = receive,
	.anonymous.message_bits = bit_message_bits,
	.anonymous.state_bits = state_bits,
	.anonymous.describe = bit_describe,
	.anonymous.max_nodes = GENERATOR_MAX_NODES,
	.anonymous.forecast = forecast,
	.anonymous.bounds = bounds,
};
