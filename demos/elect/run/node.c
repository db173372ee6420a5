/* A node's side of an anonymous run: its turn, and the calls of algorithms/node.h. */
#include <stdlib.h>
#include <string.h>

#include "run/anonymous.h"
#include "run/models.h"

unsigned node_count(const struct node *self)
{
	return self->run->election->network->n;
}

unsigned node_degree(const struct node *self)
{
	return self->degree;
}

uint64_t node_random(struct node *self, uint64_t bound)
{
	return draw_below(self->run->election, &self->random, bound);
}

static struct port *port_of(const struct node *self, unsigned port)
{
	if (port < 1 || port > self->degree)
		fail("%s used port %u; expected a port from 1 to %u",
		     self->run->election->algorithm->name, port, self->degree);
	return &self->ports[port - 1];
}

static struct batch *new_batch(const struct node *self, unsigned port, size_t capacity)
{
	const struct network *network = self->run->election->network;
	uint32_t arc = network_arc(network, self->position, port);
	struct batch *batch = xmalloc(sizeof(*batch) + capacity, 1);

	*batch = (struct batch){
		.receiver = &self->run->nodes[network->heads[arc]],
		.port = network->back[arc],
		.capacity = capacity,
	};
	return batch;
}

void node_send(struct node *self, unsigned port, const void *message, size_t size)
{
	struct batch **packing = &port_of(self, port)->packing;
	struct batch *batch = *packing;
	uint32_t header = (uint32_t)size;
	size_t room = sizeof(header) + size;
	uint64_t bits = self->run->rules->message_bits(message, size);

	if (size > UINT32_MAX)
		fail("%s sent a message past the limit of 4 GiB; try a smaller network",
		     self->run->election->algorithm->name);
	if (!batch) {
		batch = new_batch(self, port, room);
	} else if (batch->size + room > batch->capacity) {
		batch->capacity = 2 * batch->size + room;
		batch = xrealloc(batch, sizeof(*batch) + batch->capacity, 1);
	}
	memcpy(batch->bytes + batch->size, &header, sizeof(header));
	memcpy(batch->bytes + batch->size + sizeof(header), message, size);
	batch->size += room;
	batch->messages++;
	*packing = batch;
	self->sent++;
	self->uncharged++;
	self->message_bits = greater(self->message_bits, bits);
	self->total_bits += bits;
}

void node_listen(struct node *self, unsigned port)
{
	if (port != ANY_PORT)
		port_of(self, port);
	self->listening = port;
}

void node_halt(struct node *self, enum verdict verdict)
{
	self->verdict = verdict;
}

struct message batch_read(const struct batch *batch, size_t *offset)
{
	const unsigned char *start = batch->bytes + *offset;
	uint32_t size;

	memcpy(&size, start, sizeof(size));
	*offset += sizeof(size) + size;
	return (struct message){start + sizeof(size), size};
}

void node_accept(struct batch *batch)
{
	struct port *port = &batch->receiver->ports[batch->port - 1];

	if (port->first)
		port->last->next = batch;
	else
		port->first = batch;
	port->last = batch;
}

/* The number of a port from which the node can receive now, or 0. */
static unsigned ready_port(const struct node *node)
{
	if (node->listening != ANY_PORT)
		return node->ports[node->listening - 1].arrived ? node->listening : 0;
	for (unsigned port = 1; port <= node->degree; port++)
		if (node->ports[port - 1].arrived)
			return port;
	return 0;
}

static void drop_first_batch(struct port *port)
{
	struct batch *batch = port->first;

	port->first = batch->next;
	free(batch);
}

static void measure_state(struct node *node)
{
	node->state_bits = greater(node->state_bits, node->run->rules->state_bits(node->state));
}

void node_take_turn(struct node *node)
{
	const struct anonymous_rules *rules = node->run->rules;
	unsigned number;

	if (!node->started) {
		node->started = true;
		rules->start(node, node->state);
		measure_state(node);
	}
	while (node->verdict == UNDECIDED && (number = ready_port(node))) {
		struct port *port = &node->ports[number - 1];
		struct message message = batch_read(port->first, &port->first->taken);

		port->arrived--;
		rules->receive(node, node->state, number, message.contents, message.size);
		measure_state(node);
		if (port->first->taken == port->first->size)
			drop_first_batch(port);
	}
}

uint64_t node_release(struct node *node)
{
	uint64_t unread = 0;

	for (struct port *port = node->ports; port < node->ports + node->degree; port++) {
		unread += port->arrived;
		free(port->packing);
		while (port->first)
			drop_first_batch(port);
	}
	if (node->run->rules->release)
		node->run->rules->release(node->state);
	free(node->state);
	return unread;
}
