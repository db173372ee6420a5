#include "common/graph/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "common/alloc.h"
#include "common/progress.h"

enum {
	GZIP_BUFFER_BYTES = 64 << 10,
	DAMAGE_SEARCH_BYTES = 128 << 20
};

bool input_open(struct input *input, const char *path, struct problem *problem)
{
	bool is_stdin = strcmp(path, "-") == 0;
	int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	*input = (struct input){.name = is_stdin ? "standard input" : path};
	if (fd < 0)
		return problem_at(problem, input->name, 0, "cannot open: %s", strerror(errno));
	input->file = gzdopen(fd, "rb");
	if (!input->file)
		fail_out_of_memory();
	gzbuffer(input->file, GZIP_BUFFER_BYTES);
	progress_begin("loading", fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0);
	return true;
}

void input_close(struct input *input)
{
	progress_end();
	gzclose(input->file);
	free(input->buffers[0].bytes);
	free(input->buffers[1].bytes);
}

static void stop(struct input *input, const char *fault)
{
	snprintf(input->fault, sizeof input->fault, "%s", fault);
	input->ended = true;
}

static size_t read_bytes(struct input *input, char *into, size_t size)
{
	int got = gzread(input->file, into, (unsigned)size), cause = errno, status;

	if (got == (int)size)
		return size;
	input->ended = true;
	gzerror(input->file, &status);
	input->damaged = status == Z_DATA_ERROR;
	if (status == Z_ERRNO)
		snprintf(input->fault, sizeof input->fault, "cannot read: %s", strerror(cause));
	else if (status == Z_MEM_ERROR)
		fail_out_of_memory();
	else if (status == Z_BUF_ERROR)
		stop(input, "the gzip stream is cut off; expected more data");
	else if (status != Z_OK)
		stop(input, "the gzip stream is damaged, here or further on");
	return got > 0 ? (size_t)got : 0;
}

static void show_progress(struct input *input)
{
	z_off_t offset = gzoffset(input->file);
	uint64_t done = (uint64_t)(offset >= 0 ? offset : gztell(input->file));

	progress_advance(done - input->bytes_shown);
	input->bytes_shown = done;
}

/* Append up to a window of bytes, as far as any NUL, and return the new size. */
static size_t fill(struct input *input, struct input_buffer *buffer, size_t size)
{
	size_t room = input->window_bytes + 1 + INPUT_PADDING;

	buffer->bytes = xgrow(buffer->bytes, &buffer->capacity, size + room, 1);

	char *fresh = buffer->bytes + size;
	size_t got = read_bytes(input, fresh, input->window_bytes);
	const char *nul = memchr(fresh, '\0', got);

	show_progress(input);
	if (nul && !input->damaged)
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

struct span input_next(struct input *input)
{
	struct input_buffer *buffer = &input->buffers[input->turn ^= 1];
	size_t size = span_length(input->unfinished), whole = 0;

	if (input->ended)
		return (struct span){input->unfinished.end, input->unfinished.end};
	buffer->bytes = xgrow(buffer->bytes, &buffer->capacity, size + 1, 1);
	if (size)
		memcpy(buffer->bytes, input->unfinished.begin, size);
	while (!whole && !input->ended) {
		size_t searched = size ? size - 1 : 0;

		size = fill(input, buffer, size);
		if (input->ended && !input->fault[0] && size && buffer->bytes[size - 1] != '\n')
			buffer->bytes[size++] = '\n';
		whole = whole_lines(buffer->bytes, searched, size, !input->ended);
		if (!whole && size > input->max_line_bytes) {
			snprintf(input->fault, sizeof input->fault,
				 "the line is too long; expected at most %zu MiB",
				 input->max_line_bytes >> 20);
			input->ended = true;
		}
	}
	memset(buffer->bytes + size, 0, INPUT_PADDING);
	input->unfinished = (struct span){buffer->bytes + whole, buffer->bytes + size};

	bool has_mark =
		!input->started && whole > 3 && memcmp(buffer->bytes, "\xef\xbb\xbf", 3) == 0;

	input->started = true;
	return (struct span){buffer->bytes + (has_mark ? 3 : 0), buffer->bytes + whole};
}

void input_look_for_damage(struct input *input)
{
	char bytes[16 << 10];

	if (input->damaged || gzdirect(input->file))
		return;
	for (size_t i = 0; i < DAMAGE_SEARCH_BYTES / sizeof bytes; i++)
		if (read_bytes(input, bytes, sizeof bytes) < sizeof bytes)
			break;
}
