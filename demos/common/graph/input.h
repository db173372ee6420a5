/* A file, gzipped or not, as windows of whole lines. One thread at a time may use it. */
#ifndef COMMON_GRAPH_INPUT_H
#define COMMON_GRAPH_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"
#include "common/graph/stream.h"
#include "common/span.h"

enum {
	INPUT_PADDING = 8 /* bytes that may be read past the end of a window */
};

struct input {
	const char *name; /* for messages */
	size_t window_bytes, max_line_bytes;
	char fault[160]; /* why the windows end before the file does, or "" */

	struct stream stream;
	bool started, ended;
	struct input_buffer {
		char *bytes;
		size_t capacity;
	} buffers[2];
	int turn;
	struct span unfinished; /* the start of a line, after the last window */
};

/* "-" is standard input. The caller then sets window_bytes and max_line_bytes. */
bool input_open(struct input *input, const char *path, struct problem *problem);
void input_close(struct input *input);

/*
 * The next window, empty at the end or after a fault. It stays valid during the next call, so one
 * window can be parsed while the next is read. Each line ends in LF, CRLF or CR, and has no NUL.
 */
struct span input_next(struct input *input);

/* In place of input_next(): `rest`, which ends the last window, and the next window after it. */
struct span input_extend(struct input *input, struct span rest);

#endif
