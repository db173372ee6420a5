#include "flow/remote/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/system/files.h"
#include "flow/template/shell.h"

/* Offsets. After an order's numbers come strings that end in NUL: caching, paths, arguments. */
enum {
	ORDER_MICROSECONDS = 0,
	ORDER_COUNTS = 8, /* of inputs and of outputs, 2 bytes each */
	ORDER_LINE_BUFFER = 12,
	ORDER_STRINGS = 13
};

enum {
	NOTE_ENDING = 0,
	NOTE_CODE = 1,
	NOTE_MICROSECONDS = 3,
	NOTE_BYTES = 11,
	NOTE_CPU_MICROSECONDS = 19,
	NOTE_UNDECLARED = 27
};

static void store_seconds(uint8_t *at, double seconds)
{
	store_number(at, (uint64_t)ceil(seconds * 1e6), 8);
}

static double load_seconds(const uint8_t *at)
{
	return (double)load_number(at, 8) / 1e6;
}

void order_put(struct wire *wire, uint32_t id, const struct order *order)
{
	uint8_t numbers[ORDER_STRINGS] = {[ORDER_LINE_BUFFER] = order->line_buffer};
	struct text payload;

	store_seconds(numbers + ORDER_MICROSECONDS, order->timeout);
	for (size_t way = 0; way < DIRECTIONS; way++)
		store_number(numbers + ORDER_COUNTS + 2 * way, order->files[way].count, 2);
	fwrite(numbers, 1, sizeof(numbers), text_open(&payload));
	fprintf(payload.stream, "%s%c", order->caching, '\0');
	for (size_t way = 0; way < DIRECTIONS; way++)
		for (size_t i = 0; i < order->files[way].count; i++)
			fprintf(payload.stream, "%s%c", order->files[way].paths[i], '\0');
	put_joined(payload.stream, order->arguments, '\0');

	char *bytes = text_close(&payload);

	wire_put(wire, FRAME_ORDER, id, bytes, payload.size + 1);
	free(bytes);
}

/* At most `count`. */
static struct words take_strings(const char **next, const char *end, size_t count)
{
	struct words words = {0};

	for (; words.count < count && *next < end; *next += strlen(*next) + 1)
		words_add(&words, xstrdup(*next));
	return words;
}

bool order_parse(const struct frame *frame, struct order *order)
{
	const uint8_t *payload = frame->payload;

	if (frame->size <= ORDER_STRINGS || payload[frame->size - 1] != '\0')
		return false;

	const char *next = (const char *)payload + ORDER_STRINGS;
	const char *end = (const char *)payload + frame->size;

	*order = (struct order){.caching = xstrdup(next),
				.timeout = load_seconds(payload + ORDER_MICROSECONDS),
				.line_buffer = payload[ORDER_LINE_BUFFER]};
	next += strlen(next) + 1;

	bool valid = true;

	for (size_t way = 0; way < DIRECTIONS; way++) {
		struct words paths =
			take_strings(&next, end, load_number(payload + ORDER_COUNTS + 2 * way, 2));

		order->files[way] = (struct path_list){paths.list, paths.count};
		for (size_t i = 0; i < paths.count; i++)
			valid &= path_is_contained(paths.list[i]);
	}
	order->arguments = take_strings(&next, end, SIZE_MAX).list;
	if (valid && order->arguments && strlen(order->caching) == order->files[SEND].count)
		return true;
	order_free(order);
	return false;
}

void order_free(struct order *order)
{
	words_free(order->files[SEND].paths);
	words_free(order->files[RETURN].paths);
	words_free(order->arguments);
	free(order->caching);
}

void exit_note_put(struct wire *wire, uint32_t id, const struct exit_note *note)
{
	uint8_t payload[NOTE_UNDECLARED + sizeof(note->undeclared)] = {
		[NOTE_ENDING] = (uint8_t)note->verdict.ending};

	store_number(payload + NOTE_CODE, (uint64_t)note->verdict.code, 2);
	store_seconds(payload + NOTE_MICROSECONDS, note->verdict.seconds);
	store_seconds(payload + NOTE_CPU_MICROSECONDS, note->verdict.cpu_seconds);
	store_number(payload + NOTE_BYTES, note->bytes, 8);
	memcpy(payload + NOTE_UNDECLARED, note->undeclared, sizeof(note->undeclared));
	wire_put(wire, FRAME_EXIT, id, payload, NOTE_UNDECLARED + strlen(note->undeclared));
}

bool exit_note_parse(const struct frame *frame, struct exit_note *note)
{
	const uint8_t *payload = frame->payload;

	if (frame->size < NOTE_UNDECLARED ||
	    frame->size >= NOTE_UNDECLARED + sizeof(note->undeclared) ||
	    payload[NOTE_ENDING] > STOPPED)
		return false;
	*note = (struct exit_note){.verdict = {payload[NOTE_ENDING],
					       (int)load_number(payload + NOTE_CODE, 2),
					       load_seconds(payload + NOTE_MICROSECONDS),
					       load_seconds(payload + NOTE_CPU_MICROSECONDS)},
				   .bytes = load_number(payload + NOTE_BYTES, 8)};
	memcpy(note->undeclared, payload + NOTE_UNDECLARED, frame->size - NOTE_UNDECLARED);
	return true;
}
