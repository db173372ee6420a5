#include "flow/run/printer.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/progress.h"
#include "common/text.h"
#include "flow/model/model.h"

enum {
	MEMORY_BUDGET = 16 << 20, /* output that waits beyond this goes to files */
	BYTES_PER_TURN = 1 << 20
};

struct printout {
	size_t job; /* NONE: nobody waits to hear that it has been written */
	struct spool streams[STREAMS];
	struct printout *next;
};

struct printer {
	struct printer_options options;
	struct printout **held; /* by job, while an earlier one has not ended */
	size_t next_job;
	struct printout *first, *last;
	size_t memory;
	bool is_file[STREAMS], is_terminal[STREAMS], mid_line;
	/* How far the first printout has got. */
	int stream;
	uint64_t offset;
	size_t block_start, block_end;
	char block[SPOOL_BLOCK];
};

struct printer *printer_create(const struct printer_options *options)
{
	struct printer *printer = xcalloc(1, sizeof(*printer));
	struct stat status;

	printer->options = *options;
	if (options->keep_order)
		printer->held = xcalloc(options->jobs, sizeof(struct printout *));
	for (int i = 0; i < STREAMS; i++) {
		printer->is_file[i] =
			fstat(options->fds[i], &status) == 0 && S_ISREG(status.st_mode);
		printer->is_terminal[i] = isatty(options->fds[i]);
	}
	return printer;
}

static void drop_first(struct printer *printer)
{
	struct printout *printout = printer->first;

	printer->first = printout->next;
	for (int i = 0; i < STREAMS; i++) {
		printer->memory -= printout->streams[i].capacity;
		spool_free(&printout->streams[i]);
	}
	free(printout);
	printer->stream = 0;
}

void printer_destroy(struct printer *printer)
{
	printer_release(printer);
	while (printer->first)
		drop_first(printer);
	free(printer->held);
	free(printer);
}

static void enqueue(struct printer *printer, struct printout *printout)
{
	*(printer->first ? &printer->last->next : &printer->first) = printout;
	printer->last = printout;
}

static struct printout *take_streams(struct printer *printer, size_t job,
				     struct spool streams[STREAMS])
{
	struct printout *printout = xcalloc(1, sizeof(*printout));

	printout->job = job;
	for (int i = 0; i < STREAMS; i++) {
		if (printer->memory > MEMORY_BUDGET && streams[i].capacity)
			spool_store(&streams[i]); /* if that fails, the bytes stay in memory */
		printer->memory += streams[i].capacity;
		printout->streams[i] = spool_take(&streams[i]);
	}
	return printout;
}

static void enqueue_held(struct printer *printer, bool skip_gaps)
{
	for (; printer->held && printer->next_job < printer->options.jobs; printer->next_job++) {
		if (printer->held[printer->next_job])
			enqueue(printer, printer->held[printer->next_job]);
		else if (!skip_gaps)
			return;
	}
}

void printer_add(struct printer *printer, size_t job, struct spool streams[STREAMS])
{
	/* With nothing to write, it need not wait behind others to count as printed. */
	bool silent = !spool_size(&streams[0]) && !spool_size(&streams[1]);
	struct printout *printout = take_streams(printer, silent ? NONE : job, streams);

	if (silent)
		printer->options.printed(printer->options.context, job);
	if (printer->held && job >= printer->next_job) {
		printer->held[job] = printout;
		enqueue_held(printer, false);
	} else {
		enqueue(printer, printout);
	}
}

void printer_release(struct printer *printer)
{
	enqueue_held(printer, true);
}

void printer_note(struct printer *printer, const char *format, ...)
{
	struct spool streams[STREAMS] = {{0}, {0}};
	char message[512], line[5 * sizeof(message)]; /* escapes make a byte four */
	FILE *stream = fmemopen(line, sizeof(line), "w");
	va_list arguments;

	if (!stream)
		fail_out_of_memory();
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	fprintf(stream, "%s: ", program_invocation_short_name);
	put_terminal(stream, message);
	fputc('\n', stream);
	fclose(stream);
	spool_append(&streams[1], line, strlen(line));
	enqueue(printer, take_streams(printer, NONE, streams));
}

/* Read the next bytes to write. Returns false if there are none. */
static bool fill_block(struct printer *printer)
{
	while (printer->block_start == printer->block_end && printer->first) {
		if (printer->stream == STREAMS) {
			if (printer->first->job != NONE)
				printer->options.printed(printer->options.context,
							 printer->first->job);
			drop_first(printer);
			continue;
		}

		struct spool *spool = &printer->first->streams[printer->stream];

		printer->block_start = 0;
		printer->block_end =
			spool_read(spool, printer->offset, printer->block, SPOOL_BLOCK);
		printer->offset += printer->block_end;
		if (printer->block_end)
			break;
		if (printer->offset < spool_size(spool))
			fail("cannot read a job's output back: %s", strerror(spool->error));
		printer->stream++;
		printer->offset = 0;
	}
	return printer->block_start < printer->block_end;
}

/* Others share the descriptor, so it stays blocking. A pipe that polls ready takes PIPE_BUF. */
static size_t write_some(struct printer *printer)
{
	struct pollfd target = {.fd = printer->options.fds[printer->stream], .events = POLLOUT};
	size_t size = printer->block_end - printer->block_start;

	if (!printer->is_file[printer->stream]) {
		if (poll(&target, 1, 0) <= 0)
			return 0;
		size = size < PIPE_BUF ? size : PIPE_BUF;
	}
	progress_clear();

	ssize_t written = write(target.fd, printer->block + printer->block_start, size);

	if (written < 0 && errno != EAGAIN)
		fail("cannot write a job's output: %s", strerror(errno));
	if (written <= 0)
		return 0;
	printer->block_start += (size_t)written;
	if (printer->is_terminal[printer->stream])
		printer->mid_line = printer->block[printer->block_start - 1] != '\n';
	return (size_t)written;
}

void printer_write(struct printer *printer)
{
	for (size_t total = 0, written; fill_block(printer) && total < BYTES_PER_TURN;
	     total += written) {
		written = write_some(printer);
		if (!written)
			return;
	}
}

void printer_watch(const struct printer *printer, struct waiter *waiter)
{
	if (printer->first)
		waiter_add(waiter, printer->options.fds[printer->stream], POLLOUT);
}

bool printer_is_idle(const struct printer *printer)
{
	return !printer->first;
}

bool printer_is_at_line_start(const struct printer *printer)
{
	return !printer->mid_line;
}
