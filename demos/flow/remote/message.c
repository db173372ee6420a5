#include "flow/remote/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/system/files.h"

/* Offsets. An order's numbers are followed by strings that end in NUL: command, item, paths. */
enum {
	ORDER_MICROSECONDS = 0,
	ORDER_COUNTS = 8, /* of inputs and of outputs, 2 bytes each */
	ORDER_STRINGS = 12
};

enum {
	NOTE_ENDING = 0,
	NOTE_CODE = 1,
	NOTE_MICROSECONDS = 3,
	NOTE_BYTES = 11,
	NOTE_SIZE = 19
};

static void store_seconds(uint8_t *at, double seconds)
{
	store_number(at, (uint64_t)ceil(seconds * 1e6), 8);
}

static double load_seconds(const uint8_t *at)
{
	return (double)load_number(at, 8) / 1e6;
}

static void add_string(struct byte_queue *payload, const char *text)
{
	size_t size = strlen(text) + 1;

	payload->bytes = xgrow(payload->bytes, &payload->capacity, payload->end + size, 1);
	memcpy(payload->bytes + payload->end, text, size);
	payload->end += size;
}

void order_put(struct wire *wire, uint32_t id, const struct order *order)
{
	struct byte_queue payload = {.end = ORDER_STRINGS};

	add_string(&payload, order->command);
	add_string(&payload, order->item);
	store_seconds(payload.bytes + ORDER_MICROSECONDS, order->timeout);
	for (size_t way = 0; way < DIRECTIONS; way++) {
		store_number(payload.bytes + ORDER_COUNTS + 2 * way, order->files[way].count, 2);
		for (size_t i = 0; i < order->files[way].count; i++)
			add_string(&payload, order->files[way].paths[i]);
	}
	wire_put(wire, FRAME_ORDER, id, payload.bytes, payload.end);
	free(payload.bytes);
}

/* NULL if none is left. */
static char *take_string(char **next, const char *end)
{
	char *text = *next;

	if (text == end)
		return NULL;
	*next += strlen(text) + 1;
	return text;
}

static bool take_paths(struct path_list *list, size_t count, char **next, const char *end)
{
	*list = (struct path_list){xmalloc(count, sizeof(char *)), count};
	for (size_t i = 0; i < count; i++) {
		list->paths[i] = take_string(next, end);
		if (!list->paths[i] || !path_is_contained(list->paths[i]))
			return false;
	}
	return true;
}

bool order_parse(const struct frame *frame, struct order *order)
{
	if (frame->size <= ORDER_STRINGS || frame->payload[frame->size - 1] != '\0')
		return false;

	size_t size = frame->size - ORDER_STRINGS;
	char *next = memcpy(xmalloc(size, 1), frame->payload + ORDER_STRINGS, size);
	const char *end = next + size;

	*order = (struct order){.timeout = load_seconds(frame->payload + ORDER_MICROSECONDS),
				.strings = next};
	order->command = take_string(&next, end);
	order->item = take_string(&next, end);

	bool valid = order->item != NULL;

	for (size_t way = 0; valid && way < DIRECTIONS; way++)
		valid = take_paths(&order->files[way],
				   load_number(frame->payload + ORDER_COUNTS + 2 * way, 2), &next,
				   end);
	if (valid && next == end)
		return true;
	order_free(order);
	return false;
}

void order_free(struct order *order)
{
	free(order->files[SEND].paths);
	free(order->files[RETURN].paths);
	free(order->strings);
}

void exit_note_put(struct wire *wire, uint32_t id, const struct exit_note *note)
{
	uint8_t payload[NOTE_SIZE] = {[NOTE_ENDING] = (uint8_t)note->verdict.ending};

	store_number(payload + NOTE_CODE, (uint64_t)note->verdict.code, 2);
	store_seconds(payload + NOTE_MICROSECONDS, note->verdict.seconds);
	store_number(payload + NOTE_BYTES, note->bytes, 8);
	wire_put(wire, FRAME_EXIT, id, payload, sizeof(payload));
}

bool exit_note_parse(const struct frame *frame, struct exit_note *note)
{
	const uint8_t *payload = frame->payload;

	/* An agent never reports a job that it stopped. */
	if (frame->size != NOTE_SIZE || payload[NOTE_ENDING] >= STOPPED)
		return false;
	note->verdict = (struct verdict){.ending = payload[NOTE_ENDING],
					 .code = (int)load_number(payload + NOTE_CODE, 2),
					 .seconds = load_seconds(payload + NOTE_MICROSECONDS)};
	note->bytes = load_number(payload + NOTE_BYTES, 8);
	return true;
}
