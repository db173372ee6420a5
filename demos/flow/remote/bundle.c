#include "flow/remote/bundle.h"

#include <stdlib.h>

#include "common/alloc.h"

enum {
	NUMBER_BYTES = 2 /* of a mode, and of an errno value */
};

struct bundle bundle_create(size_t count)
{
	return (struct bundle){.parts = xcalloc(count, sizeof(struct spool)), .count = count};
}

void bundle_free(struct bundle *bundle)
{
	for (size_t i = 0; i < bundle->count; i++)
		spool_free(&bundle->parts[i]);
	free(bundle->parts);
	*bundle = (struct bundle){0};
}

uint64_t bundle_size(const struct bundle *bundle)
{
	uint64_t size = 0;

	for (size_t i = 0; i < bundle->count; i++)
		size += spool_size(&bundle->parts[i]);
	return size;
}

static void put_number(struct wire *wire, enum frame_type type, uint32_t id, uint64_t value)
{
	uint8_t payload[NUMBER_BYTES];

	store_number(payload, value, sizeof(payload));
	wire_put(wire, type, id, payload, sizeof(payload));
}

static void send_frame(struct bundle *bundle, struct wire *wire, uint32_t id)
{
	if (bundle->begun) {
		struct spool *part = &bundle->parts[bundle->begun - 1];
		uint8_t block[SPOOL_BLOCK];
		size_t size = spool_read(part, bundle->offset, block, sizeof(block));

		if (size) {
			wire_put(wire, FRAME_DATA, id, block, size);
			bundle->offset += size;
			bundle->moved += size;
			return;
		}
		if (!bundle->error)
			bundle->error = part->error;
	}
	if (bundle->begun < bundle->count) {
		put_number(wire, FRAME_PART, id, bundle->parts[bundle->begun++].mode);
		bundle->offset = 0;
	} else {
		put_number(wire, FRAME_END, id, (uint64_t)bundle->error);
		bundle->ended = true;
	}
}

bool bundle_send(struct bundle *bundle, struct wire *wire, uint32_t id, size_t limit)
{
	while (!bundle->ended && wire_unwritten(wire) < limit)
		send_frame(bundle, wire, id);
	return bundle->ended;
}

static void close_part(struct bundle *bundle)
{
	if (!bundle->begun)
		return;

	struct spool *part = &bundle->parts[bundle->begun - 1];

	if (part->path)
		spool_store(part);
	if (!bundle->error)
		bundle->error = part->error;
}

bool bundle_receive(struct bundle *bundle, const struct frame *frame)
{
	if (bundle->ended)
		return false;
	if (frame->type == FRAME_DATA) {
		if (!bundle->begun)
			return false;
		spool_append(&bundle->parts[bundle->begun - 1], frame->payload, frame->size);
		bundle->moved += frame->size;
		return true;
	}
	if (frame->size != NUMBER_BYTES ||
	    frame->type != (bundle->begun < bundle->count ? FRAME_PART : FRAME_END))
		return false;

	uint64_t number = load_number(frame->payload, NUMBER_BYTES);

	close_part(bundle);
	if (frame->type == FRAME_PART) {
		bundle->parts[bundle->begun++].mode = (mode_t)(number & 0777);
	} else {
		bundle->ended = true;
		bundle->error = number ? (int)number : bundle->error;
	}
	return true;
}
