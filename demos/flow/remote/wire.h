/*
 * The protocol between a coordinator and an agent. docs/flow-formats.md describes it.
 *
 * The agent greets with one line. All else is frames: a type (1 byte), the attempt that the frame
 * is about (4), the payload's size (4), and the payload. Numbers are big-endian.
 */
#ifndef FLOW_WIRE_H
#define FLOW_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GREETING_PREFIX "wpool-flow agent "
#define GREETING GREETING_PREFIX "3\n"

enum frame_type {
	/* To the agent. */
	FRAME_ORDER = 'O', /* see message.h; a bundle of inputs follows */
	FRAME_START = 'S',
	FRAME_CANCEL = 'C',
	FRAME_SUSPEND = 'Z',
	FRAME_RESUME = 'G',
	FRAME_QUIT = 'Q', /* stop the jobs, send what they have printed, and leave */
	/* From the agent. */
	FRAME_HELLO = 'H',   /* how many jobs it can run at once, and its cores: 2 bytes each */
	FRAME_LINES = 'L',   /* whole lines of a running job, then their stream's number */
	FRAME_WAITING = 'W', /* the process for which a job that has exited waits, as text */
	FRAME_READY = 'R',   /* the inputs have arrived */
	FRAME_EXIT = 'X',    /* see message.h; a bundle of results follows */
	FRAME_BEAT = 'B',
	/* Either way; see bundle.h. */
	FRAME_PART = 'P',
	FRAME_DATA = 'D',
	FRAME_END = 'E'
};

enum {
	FRAME_HEADER_BYTES = 9,
	FRAME_MAX_PAYLOAD = 32 << 20
};

struct frame {
	int type;
	uint32_t id;
	const uint8_t *payload;
	size_t size;
};

struct byte_queue {
	uint8_t *bytes;
	size_t start, end, capacity;
};

/* A zeroed wire is empty. */
struct wire {
	struct byte_queue in, out;
};

void wire_put_bytes(struct wire *wire, const void *bytes, size_t size);
void wire_put(struct wire *wire, enum frame_type type, uint32_t id, const void *payload,
	      size_t size);

/* Bytes not yet written. */
size_t wire_unwritten(const struct wire *wire);

/* Neither blocks if the descriptor does not. Each returns false once the other end has gone. */
bool wire_write(struct wire *wire, int fd);
bool wire_read(struct wire *wire, int fd);

/* Add bytes as if they had been read. */
void wire_feed(struct wire *wire, const void *bytes, size_t size);

/*
 * These return 1 for success, 0 if more bytes are needed, and -1 if the other end does not speak
 * this protocol. The greeting may follow what a login prints. A payload is valid until more bytes
 * are read.
 */
int wire_take_greeting(struct wire *wire);
int wire_take(struct wire *wire, struct frame *frame);

void wire_free(struct wire *wire);

static inline void store_number(uint8_t *at, uint64_t value, size_t size)
{
	for (size_t i = size; i-- > 0; value >>= 8)
		at[i] = (uint8_t)value;
}

static inline uint64_t load_number(const uint8_t *at, size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value = value << 8 | at[i];
	return value;
}

#endif
