#include "flow/remote/parcel.h"

#include <stdlib.h>

#include "common/alloc.h"

enum {
	NUMBER_BYTES = 2 /* of a mode, and of an errno value */
};

struct parcel parcel_create(size_t count)
{
	return (struct parcel){.parts = xcalloc(count, sizeof(struct spool)), .count = count};
}

void parcel_free(struct parcel *parcel)
{
	for (size_t i = 0; i < parcel->count; i++)
		spool_free(&parcel->parts[i]);
	free(parcel->parts);
	*parcel = (struct parcel){0};
}

uint64_t parcel_size(const struct parcel *parcel)
{
	uint64_t size = 0;

	for (size_t i = 0; i < parcel->count; i++)
		size += spool_size(&parcel->parts[i]);
	return size;
}

static void put_number(struct wire *wire, enum frame_type type, uint32_t id, uint64_t value)
{
	uint8_t payload[NUMBER_BYTES];

	store_number(payload, value, sizeof(payload));
	wire_put(wire, type, id, payload, sizeof(payload));
}

static void send_frame(struct parcel *parcel, struct wire *wire, uint32_t id)
{
	if (parcel->begun) {
		struct spool *part = &parcel->parts[parcel->begun - 1];
		uint8_t block[SPOOL_BLOCK];
		size_t size = spool_read(part, parcel->offset, block, sizeof(block));

		if (size) {
			wire_put(wire, FRAME_DATA, id, block, size);
			parcel->offset += size;
			parcel->moved += size;
			return;
		}
		if (!parcel->error)
			parcel->error = part->error;
	}
	if (parcel->begun < parcel->count) {
		put_number(wire, FRAME_PART, id, parcel->parts[parcel->begun++].mode);
		parcel->offset = 0;
	} else {
		put_number(wire, FRAME_END, id, (uint64_t)parcel->error);
		parcel->ended = true;
	}
}

bool parcel_send(struct parcel *parcel, struct wire *wire, uint32_t id, size_t limit)
{
	while (!parcel->ended && wire_unwritten(wire) < limit)
		send_frame(parcel, wire, id);
	return parcel->ended;
}

static void close_part(struct parcel *parcel)
{
	if (!parcel->begun)
		return;

	struct spool *part = &parcel->parts[parcel->begun - 1];

	if (part->path)
		spool_store(part);
	if (!parcel->error)
		parcel->error = part->error;
}

bool parcel_receive(struct parcel *parcel, const struct frame *frame)
{
	if (parcel->ended)
		return false;
	if (frame->type == FRAME_DATA) {
		if (!parcel->begun)
			return false;
		spool_append(&parcel->parts[parcel->begun - 1], frame->payload, frame->size);
		parcel->moved += frame->size;
		return true;
	}
	if (frame->size != NUMBER_BYTES ||
	    frame->type != (parcel->begun < parcel->count ? FRAME_PART : FRAME_END))
		return false;

	uint64_t number = load_number(frame->payload, NUMBER_BYTES);

	close_part(parcel);
	if (frame->type == FRAME_PART) {
		parcel->parts[parcel->begun++].mode = (mode_t)(number & 0777);
	} else {
		parcel->ended = true;
		parcel->error = number ? (int)number : parcel->error;
	}
	return true;
}
