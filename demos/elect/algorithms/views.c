/*
 * View exchange. Neighbours swap ever deeper views, each as one message, until every node can see
 * the views of all others. The smallest leads, unless two are the same.
 */
#include <stdlib.h>

#include "algorithms/parts/view_exchange.h"
#include "network/network.h"

/* Views are few and huge, so the budget counts their length. */
enum {
	SYMBOLS_PER_MESSAGE = 16
};

static void transmit(struct node *self, unsigned port, const char *transfer, size_t length)
{
	node_send(self, port, transfer, length);
}

static void start(struct node *self, void *state)
{
	exchange_start(self, state, transmit);
}

static void receive(struct node *self, void *state, unsigned port, const void *message, size_t size)
{
	(void)port;
	exchange_receive(self, state, message, size);
}

static uint64_t message_bits(const void *message, size_t size)
{
	(void)message;
	return BITS_PER_SYMBOL * size;
}

static uint64_t state_bits(const void *state)
{
	return exchange_bits(state);
}

static char *describe(const void *message, size_t size)
{
	return xstrndup(message, size);
}

/* All walks in a view are equally long, so the brackets round the first tell its depth. */
static char *label(const char *transfer)
{
	unsigned brackets = 0;

	for (; *transfer != ')'; transfer++)
		brackets += *transfer == '(';
	return xasprintf("%u", brackets - 1);
}

static struct forecast forecast(const struct network *network, uint64_t budget)
{
	uint64_t messages = (2 * (uint64_t)network->n - 2) * network->arcs;
	uint64_t symbols = view_traffic(network, times(plus(budget, 1), SYMBOLS_PER_MESSAGE));

	return (struct forecast){
		.messages = messages,
		.cost = greater(messages, symbols / SYMBOLS_PER_MESSAGE),
		.bytes = times(symbols, 2),
	};
}

static void release(void *state)
{
	struct exchange *exchange = state;

	free(exchange->view.symbols);
}

static char *describe_state(const void *state)
{
	return exchange_describe(state);
}

const struct algorithm views_algorithm = {
	.name = "views",
	.title = "View exchange",
	.state_size = sizeof(struct exchange),
	.describe_state = describe_state,
	.label = label,
	.label_key = "A number is the depth of the view that is sent. --log has the views.",
	.anonymous.start = start,
	.anonymous.receive = receive,
	.anonymous.message_bits = message_bits,
	.anonymous.state_bits = state_bits,
	.anonymous.describe = describe,
	.anonymous.forecast = forecast,
	.anonymous.bounds = exchange_bounds,
	.anonymous.release = release,
};
