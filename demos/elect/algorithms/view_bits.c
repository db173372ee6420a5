/* View exchange with messages of one bit: three to a symbol, until the brackets balance. */
#include <stdlib.h>
#include <string.h>

#include "algorithms/parts/bit.h"
#include "algorithms/parts/view_exchange.h"

/* A symbol's code is its index here, sent lowest bit first. */
static const char alphabet[] = "()01.";

struct view_bits {
	struct exchange exchange;
	struct string transfer; /* as much as has come */
	unsigned open_brackets;
	unsigned code, code_length;
};

static void transmit(struct node *self, unsigned port, const char *transfer, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		ptrdiff_t code = strchr(alphabet, transfer[i]) - alphabet;

		for (unsigned bit = 0; bit < BITS_PER_SYMBOL; bit++)
			bit_send(self, port, code >> bit & 1);
	}
}

static void start(struct node *self, void *state)
{
	struct view_bits *bits = state;

	exchange_start(self, &bits->exchange, transmit);
}

static void receive(struct node *self, void *state, unsigned port, const void *message, size_t size)
{
	struct view_bits *bits = state;

	(void)port, (void)size;
	bits->code |= (unsigned)bit_of(message) << bits->code_length++;
	if (bits->code_length < BITS_PER_SYMBOL)
		return;

	char symbol = alphabet[bits->code];

	bits->code = bits->code_length = 0;
	string_add(&bits->transfer, &symbol, 1);
	if (symbol == '(')
		bits->open_brackets++;
	if (symbol == ')' && --bits->open_brackets == 0) {
		exchange_receive(self, &bits->exchange, bits->transfer.symbols,
				 bits->transfer.length);
		bits->transfer.length = 0;
	}
}

static uint64_t state_bits(const void *state)
{
	const struct view_bits *bits = state;

	return exchange_bits(&bits->exchange) + BITS_PER_SYMBOL * bits->transfer.length +
	       bit_length(bits->open_brackets) + bits->code_length;
}

static struct forecast forecast(const struct network *network, uint64_t budget)
{
	uint64_t bits = times(view_traffic(network, budget), BITS_PER_SYMBOL);

	/* Most bits belong to the last transfers, which are queued whole, at some bytes a bit. */
	return (struct forecast){.messages = bits, .cost = bits, .bytes = times(bits, 8)};
}

static void release(void *state)
{
	struct view_bits *bits = state;

	free(bits->exchange.view.symbols);
	free(bits->transfer.symbols);
}

static struct bounds bounds(const struct facts *facts)
{
	struct bounds bounds = exchange_bounds(facts);

	/* The transfer that is coming in counts as part of the view, but its two counters do not.
	 */
	bounds.state_bits.most =
		plus(bounds.state_bits.most, bit_length(2 * facts->n) + BITS_PER_SYMBOL - 1);
	bounds.message_bits = at_most(facts->arcs > 0);
	return bounds;
}

static char *describe_state(const void *state)
{
	const struct view_bits *bits = state;

	return exchange_describe(&bits->exchange);
}

const struct algorithm view_bits_algorithm = {
	.name = "view-bits",
	.title = "Bitwise view exchange",
	.state_size = sizeof(struct view_bits),
	.describe_state = describe_state,
	.anonymous.start = start,
	.anonymous.receive = receive,
	.anonymous.message_bits = bit_message_bits,
	.anonymous.state_bits = state_bits,
	.anonymous.describe = bit_describe,
	.anonymous.forecast = forecast,
	.anonymous.bounds = bounds,
	.anonymous.release = release,
};
