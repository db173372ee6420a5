/*
 * The bytes of a file, inflated if it is gzipped. zlib's own gzread() would not do: it takes a
 * damaged start of a later member for the end of the file. One thread at a time may use a stream.
 */
#ifndef COMMON_GRAPH_STREAM_H
#define COMMON_GRAPH_STREAM_H

#include <stdbool.h>
#include <stddef.h>

enum {
	STREAM_HEAD_BYTES = 512
};

struct stream {
	char head[STREAM_HEAD_BYTES + 1]; /* the first bytes, and NULs after them */
	size_t head_size, head_taken;
	char fault[128]; /* why the bytes end before the file does, or "" */
	bool damaged; /* the fault is in the gzip stream, so bytes before it may be garbage too */
	bool gzipped;

	int fd;
	bool at_end, within_member;
	unsigned char *buffer;
	struct z_stream_s *zlib; /* its next_in and avail_in are what is left of the buffer */
};

/* Takes over the descriptor, and shows progress until the stream is closed. */
void stream_open(struct stream *stream, int fd);
void stream_close(struct stream *stream);

/* Returns less than `size` only at the end or after a fault. */
size_t stream_read(struct stream *stream, char *into, size_t size);

/* Read on for a short while, to see whether bad text came from a damaged gzip stream. */
void stream_look_for_damage(struct stream *stream);

#endif
