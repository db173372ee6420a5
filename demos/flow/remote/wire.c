#include "flow/remote/wire.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"

enum {
	READ_BYTES = 1 << 16,
	MAX_LOGIN_NOISE = 1 << 16
};

static uint8_t *make_room(struct byte_queue *queue, size_t size)
{
	if (queue->start && queue->end + size > queue->capacity) {
		memmove(queue->bytes, queue->bytes + queue->start, queue->end - queue->start);
		queue->end -= queue->start;
		queue->start = 0;
	}
	queue->bytes = xgrow(queue->bytes, &queue->capacity, queue->end + size, 1);
	return queue->bytes + queue->end;
}

static void append(struct byte_queue *queue, const void *bytes, size_t size)
{
	if (!size)
		return;
	memcpy(make_room(queue, size), bytes, size);
	queue->end += size;
}

void wire_put_bytes(struct wire *wire, const void *bytes, size_t size)
{
	append(&wire->out, bytes, size);
}

void wire_put(struct wire *wire, enum frame_type type, uint32_t id, const void *payload,
	      size_t size)
{
	uint8_t header[FRAME_HEADER_BYTES] = {(uint8_t)type};

	store_number(header + 1, id, 4);
	store_number(header + 5, size, 4);
	append(&wire->out, header, sizeof(header));
	append(&wire->out, payload, size);
}

size_t wire_unwritten(const struct wire *wire)
{
	return wire->out.end - wire->out.start;
}

bool wire_write(struct wire *wire, int fd)
{
	if (!wire_unwritten(wire))
		return true;

	ssize_t written = write(fd, wire->out.bytes + wire->out.start, wire_unwritten(wire));

	if (written < 0)
		return errno == EAGAIN;
	wire->out.start += (size_t)written;
	return true;
}

bool wire_read(struct wire *wire, int fd)
{
	ssize_t size = read(fd, make_room(&wire->in, READ_BYTES), READ_BYTES);

	if (size <= 0)
		return size < 0 && errno == EAGAIN;
	wire->in.end += (size_t)size;
	return true;
}

void wire_feed(struct wire *wire, const void *bytes, size_t size)
{
	append(&wire->in, bytes, size);
}

int wire_take_greeting(struct wire *wire)
{
	struct byte_queue *in = &wire->in;
	const uint8_t *found =
		in->end ? memmem(in->bytes, in->end, GREETING_PREFIX, strlen(GREETING_PREFIX))
			: NULL;

	if (!found)
		return in->end > MAX_LOGIN_NOISE ? -1 : 0;

	size_t end = (size_t)(found - in->bytes) + strlen(GREETING);

	if (end > in->end)
		return 0;
	if (memcmp(found, GREETING, strlen(GREETING)) != 0)
		return -1;
	in->start = end;
	return 1;
}

int wire_take(struct wire *wire, struct frame *frame)
{
	size_t available = wire->in.end - wire->in.start;

	if (available < FRAME_HEADER_BYTES)
		return 0;

	const uint8_t *header = wire->in.bytes + wire->in.start;

	*frame = (struct frame){.type = header[0],
				.id = (uint32_t)load_number(header + 1, 4),
				.payload = header + FRAME_HEADER_BYTES,
				.size = (size_t)load_number(header + 5, 4)};
	if (frame->size > FRAME_MAX_PAYLOAD || !frame->type ||
	    !strchr("OSCZGQHLWRXBPDE", frame->type))
		return -1;
	if (available - FRAME_HEADER_BYTES < frame->size)
		return 0;
	wire->in.start += FRAME_HEADER_BYTES + frame->size;
	return 1;
}

void wire_free(struct wire *wire)
{
	free(wire->in.bytes);
	free(wire->out.bytes);
	*wire = (struct wire){0};
}
