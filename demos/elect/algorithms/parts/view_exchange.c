#include "algorithms/parts/view_exchange.h"

#include <stdlib.h>
#include <string.h>

static void await(struct node *self, struct exchange *exchange, unsigned port)
{
	exchange->port = port;
	node_listen(self, port);
}

/* Decide if the view is deep enough. If not, send it, and start on the next. */
static void finish_view(struct node *self, struct exchange *exchange)
{
	struct string transfer = {0};

	view_close(&exchange->view);
	if (exchange->depth == 2 * node_count(self) - 2) {
		node_halt(self, view_verdict(&exchange->view, node_count(self)));
		return;
	}
	for (unsigned port = 1; port <= node_degree(self); port++) {
		view_transfer(&transfer, port, &exchange->view);
		exchange->transmit(self, port, transfer.symbols, transfer.length);
	}
	free(transfer.symbols);
	exchange->depth++;
	view_open(&exchange->view);
	await(self, exchange, 1);
}

void exchange_start(struct node *self, struct exchange *exchange, transmit_fn *transmit)
{
	exchange->transmit = transmit;
	view_open(&exchange->view);
	finish_view(self, exchange);
}

void exchange_receive(struct node *self, struct exchange *exchange, const char *transfer,
		      size_t length)
{
	view_add(&exchange->view, exchange->port, transfer, length);
	if (exchange->port < node_degree(self))
		await(self, exchange, exchange->port + 1);
	else
		finish_view(self, exchange);
}

uint64_t exchange_bits(const struct exchange *exchange)
{
	return BITS_PER_SYMBOL * exchange->view.length + bit_length(exchange->depth) +
	       bit_length(exchange->port);
}

char *exchange_describe(const struct exchange *exchange)
{
	return xasprintf("builds depth %u, awaits port %u", exchange->depth, exchange->port);
}

/* As if every node had the greatest degree, and every port number the most digits. */
struct bounds exchange_bounds(const struct facts *facts)
{
	uint64_t digits = bit_length(facts->degree), deepest = 2 * facts->n - 2;
	uint64_t view = strlen("()"), transfer = 0, on_each_arc = 0;

	for (uint64_t depth = 0; depth < deepest; depth++) {
		transfer = plus(digits, view);
		on_each_arc = plus(on_each_arc, transfer);
		view = plus(strlen("()"),
			    times(facts->degree, plus(digits + strlen("."), transfer)));
	}
	return (struct bounds){
		.message_bits = at_most(times(BITS_PER_SYMBOL, transfer)),
		.state_bits =
			at_most(plus(times(BITS_PER_SYMBOL, view), bit_length(deepest) + digits)),
		.total_bits = at_most(times(BITS_PER_SYMBOL * facts->arcs, on_each_arc)),
	};
}
