#include "common/graph/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"

bool input_open(struct input *input, const char *path, struct problem *problem)
{
	bool is_stdin = strcmp(path, "-") == 0;
	int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	*input = (struct input){.name = is_stdin ? "standard input" : path};
	if (fd < 0)
		return problem_at(problem, input->name, 0, "cannot open: %s", strerror(errno));
	stream_open(&input->stream, fd);
	return true;
}

void input_close(struct input *input)
{
	stream_close(&input->stream);
	free(input->buffers[0].bytes);
	free(input->buffers[1].bytes);
}

static void stop(struct input *input, const char *fault)
{
	snprintf(input->fault, sizeof input->fault, "%s", fault);
	input->ended = true;
}

/* Append up to a window of bytes, as far as any NUL, and return the new size. */
static size_t fill(struct input *input, struct input_buffer *buffer, size_t size)
{
	size_t room = input->window_bytes + 1 + INPUT_PADDING;

	buffer->bytes = xgrow(buffer->bytes, &buffer->capacity, size + room, 1);

	char *fresh = buffer->bytes + size;
	size_t got = stream_read(&input->stream, fresh, input->window_bytes);
	const char *nul = memchr(fresh, '\0', got);

	if (got < input->window_bytes)
		stop(input, input->stream.fault);
	if (nul)
		stop(input, "found a NUL byte; expected text: save the file as UTF-8");
	return size + (nul ? (size_t)(nul - fresh) : got);
}

/* The size up to the last line end at or after `from`, or 0. */
static size_t whole_lines(const char *bytes, size_t from, size_t size, bool more_follows)
{
	if (more_follows && size > from && bytes[size - 1] == '\r')
		size--; /* it may be half of a CRLF */
	for (; size > from; size--)
		if (bytes[size - 1] == '\n' || bytes[size - 1] == '\r')
			return size;
	return 0;
}

/* The first `kept` bytes of what is unfinished are whole lines, which do not suffice. */
static struct span next_window(struct input *input, size_t kept)
{
	struct input_buffer *buffer = &input->buffers[input->turn ^= 1];
	size_t size = span_length(input->unfinished), whole = 0;

	if (input->ended)
		return (struct span){input->unfinished.end, input->unfinished.end};
	buffer->bytes = xgrow(buffer->bytes, &buffer->capacity, size + 1, 1);
	if (size)
		memcpy(buffer->bytes, input->unfinished.begin, size);
	while (!whole && !input->ended) {
		size_t searched = size > kept ? size - 1 : kept;

		size = fill(input, buffer, size);
		if (input->ended && !input->fault[0] && size && buffer->bytes[size - 1] != '\n')
			buffer->bytes[size++] = '\n';
		whole = whole_lines(buffer->bytes, searched, size, !input->ended);
		if (!whole && size - kept > input->max_line_bytes) {
			snprintf(input->fault, sizeof input->fault,
				 "the line is too long; expected at most %zu MiB",
				 input->max_line_bytes >> 20);
			input->ended = true;
		}
	}
	whole = whole ? whole : kept;
	memset(buffer->bytes + size, 0, INPUT_PADDING);
	input->unfinished = (struct span){buffer->bytes + whole, buffer->bytes + size};

	bool has_mark =
		!input->started && whole > 3 && memcmp(buffer->bytes, "\xef\xbb\xbf", 3) == 0;

	input->started = true;
	return (struct span){buffer->bytes + (has_mark ? 3 : 0), buffer->bytes + whole};
}

struct span input_next(struct input *input)
{
	return next_window(input, 0);
}

struct span input_extend(struct input *input, struct span rest)
{
	if (input->ended)
		return rest;
	input->unfinished.begin = rest.begin;
	return next_window(input, span_length(rest));
}
