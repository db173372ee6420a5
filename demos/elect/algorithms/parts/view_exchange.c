#include "algorithms/parts/view_exchange.h"

#include <stdlib.h>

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
