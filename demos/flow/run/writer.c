#include "flow/run/writer.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/progress.h"

enum {
	BYTES_PER_TASK = 1 << 20 /* so that jobs are recorded, and a stop is heard, in between */
};

bool printout_is_silent(const struct printout *printout)
{
	return !spool_size(&printout->streams[0]) && !spool_size(&printout->streams[1]) &&
	       !printout->place && !printout->continues;
}

void writer_init(struct writer *writer, const int fds[STREAMS], struct results *results)
{
	struct stat status;

	*writer = (struct writer){.results = results};
	for (int i = 0; i < STREAMS; i++) {
		writer->fds[i] = fds[i];
		writer->is_file[i] = fstat(fds[i], &status) == 0 && S_ISREG(status.st_mode);
		writer->is_terminal[i] = isatty(fds[i]);
	}
}

void writer_free(struct writer *writer)
{
	spool_free(&writer->block);
}

/* Returns how many of the bytes were taken: a long tag on short lines soon fills the block. */
static size_t add_tagged(struct writer *writer, const char *bytes, size_t size)
{
	const char *tag = writer->current->tags[writer->stream], *at = bytes, *end = bytes + size;

	while (at < end && writer->block.buffered < SPOOL_BLOCK) {
		const char *newline = memchr(at, '\n', (size_t)(end - at)),
			   *stop = newline ? newline + 1 : end;

		if (!writer->tagged)
			spool_buffer(&writer->block, tag, strlen(tag));
		spool_buffer(&writer->block, at, (size_t)(stop - at));
		writer->tagged = !newline;
		at = stop;
	}
	return (size_t)(at - bytes);
}

/* Fill the block from the present stream, or move on if that has ended. */
static void advance(struct writer *writer)
{
	struct printout *printout = writer->current;
	struct spool *spool = &printout->streams[writer->stream];
	char bytes[SPOOL_BLOCK];
	size_t size = spool_read(spool, writer->offset, bytes, sizeof(bytes));

	writer->block.buffered = writer->written = 0;
	if (size && printout->tags[writer->stream]) {
		writer->offset += add_tagged(writer, bytes, size);
	} else if (size) {
		spool_buffer(&writer->block, bytes, size);
		writer->offset += size;
	} else if (writer->offset < spool_size(spool)) {
		problem_at(&writer->problem, NULL, 0, "cannot read a job's output back: %s",
			   strerror(spool->error));
	} else if (writer->tagged) {
		add_tagged(writer, "\n", 1); /* so that the next tag begins a line */
	} else {
		spool_free(spool);
		writer->offset = 0;
		writer->stream = (writer->stream + 1) % STREAMS;
		writer->current = writer->stream ? printout : printout->next;
	}
}

int writer_fd(const struct writer *writer)
{
	return writer->fds[writer->stream];
}

bool writer_has_room(const struct writer *writer)
{
	return writer->is_file[writer->stream] || writer->written == writer->block.buffered ||
	       poll(&(struct pollfd){.fd = writer_fd(writer), .events = POLLOUT}, 1, 0) > 0;
}

/* Others share the descriptor, so it stays blocking. A pipe that polls ready takes PIPE_BUF. */
static size_t write_some(struct writer *writer)
{
	size_t size = writer->block.buffered - writer->written;
	bool on_terminal = writer->is_terminal[writer->stream];

	if (!writer->is_file[writer->stream] && size > PIPE_BUF)
		size = PIPE_BUF;
	if (on_terminal)
		progress_clear();

	ssize_t written = write(writer_fd(writer), writer->block.buffer + writer->written, size);

	if (written < 0 && errno != EAGAIN)
		problem_at(&writer->problem, NULL, 0, "cannot write a job's output: %s",
			   strerror(errno));
	if (written <= 0)
		return 0;
	writer->written += (size_t)written;
	if (on_terminal)
		writer->mid_line = writer->block.buffer[writer->written - 1] != '\n';
	return (size_t)written;
}

void writer_write(struct writer *writer)
{
	for (size_t total = 0; writer->current && !*writer->problem.text;) {
		struct printout *printout = writer->current;

		if (printout->place) {
			results_save(writer->results, printout->place, printout->sequence,
				     printout->streams, printout->continues, &writer->problem);
			writer->current = *writer->problem.text ? printout : printout->next;
		} else if (writer->written == writer->block.buffered) {
			advance(writer);
		} else if (total < BYTES_PER_TASK && writer_has_room(writer)) {
			total += write_some(writer) + 1;
		} else {
			return;
		}
	}
}
