#include "flow/run/printer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/progress.h"
#include "common/text.h"
#include "flow/model/model.h"
#include "flow/template/shell.h"

enum {
	MEMORY_BUDGET = 16 << 20, /* output that waits beyond this goes to files */
	CONGESTION = 128          /* printouts */
};

/* The output of jobs that end in quick succession shares a task. */
static const double BATCH_SECONDS = 0.01;

struct printer {
	struct printer_options options;
	struct printout **held; /* a ring, by turn, while an earlier job has not ended */
	size_t next_turn;
	struct printout *first, *last; /* not yet handed to the writer */
	struct printout *batch;        /* the writer's */
	size_t memory, queued;
	double next_batch;
	bool writing;
	struct writer writer;
};

struct printer *printer_create(const struct printer_options *options)
{
	struct printer *printer = xcalloc(1, sizeof(*printer));

	printer->options = *options;
	if (options->keep_order)
		printer->held = xcalloc(options->turns, sizeof(struct printout *));
	writer_init(&printer->writer, options->fds, options->results);
	return printer;
}

static void drop_first(struct printer *printer, struct printout **list)
{
	struct printout *printout = *list;

	*list = printout->next;
	printer->memory -= printout->memory;
	printer->queued--;
	for (int i = 0; i < STREAMS; i++) {
		spool_free(&printout->streams[i]);
		free(printout->tags[i]);
	}
	free(printout->place);
	free(printout);
}

void printer_destroy(struct printer *printer)
{
	printer_release(printer);
	while (printer->batch)
		drop_first(printer, &printer->batch);
	while (printer->first)
		drop_first(printer, &printer->first);
	writer_free(&printer->writer);
	free(printer->held);
	free(printer);
}

static void enqueue(struct printer *printer, struct printout *printout)
{
	printer->queued++;
	if (printout->job == NONE && printout_is_silent(printout)) {
		drop_first(printer, &printout);
		return;
	}
	*(printer->first ? &printer->last->next : &printer->first) = printout;
	printer->last = printout;
}

static struct printout *keep(struct printer *printer, struct printout printout)
{
	struct printout *kept = xmalloc(1, sizeof(*kept));

	for (int i = 0; i < STREAMS; i++) {
		/* If this fails, the bytes stay in memory. */
		if (printer->memory > MEMORY_BUDGET && printout.streams[i].capacity)
			spool_store(&printout.streams[i]);
		printout.memory += printout.streams[i].capacity;
	}
	printer->memory += printout.memory;
	*kept = printout;
	return kept;
}

/* Returns false if the job whose turn it is has not ended. */
static bool enqueue_next_held(struct printer *printer)
{
	struct printout **place = &printer->held[printer->next_turn % printer->options.turns];

	if (!*place)
		return false;
	enqueue(printer, *place);
	*place = NULL;
	return true;
}

void printer_add(struct printer *printer, struct printout printout, size_t turn)
{
	size_t job = printout.job;
	/* With nothing to write, it need not wait behind others to count as printed. */
	bool done = job != NONE && printout_is_silent(&printout);

	if (done)
		printout.job = NONE;
	if (printer->held && job != NONE) {
		printer->held[turn % printer->options.turns] = keep(printer, printout);
		while (enqueue_next_held(printer))
			printer->next_turn++;
	} else {
		enqueue(printer, keep(printer, printout));
	}
	if (done)
		printer->options.printed(printer->options.context, job);
}

size_t printer_turns_before(const struct printer *printer, size_t turn)
{
	return printer->held ? turn - printer->next_turn : 0;
}

void printer_release(struct printer *printer)
{
	printer->next_batch = 0;
	for (size_t i = 0; printer->held && i < printer->options.turns; i++, printer->next_turn++)
		enqueue_next_held(printer);
}

void printer_note(struct printer *printer, const char *format, ...)
{
	struct printout note = {.job = NONE};
	struct spool *line = &note.streams[1];
	char message[768];
	struct text text;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	fprintf(text_open(&text), "%s: ", program_invocation_short_name);
	put_terminal(text.stream, message);
	fputc('\n', text.stream);
	line->buffer = text_close(&text);
	line->buffered = line->capacity = text.size;
	enqueue(printer, keep(printer, note));
}

static void write_batch(void *arg)
{
	writer_write(&((struct printer *)arg)->writer);
}

static void batch_written(void *arg)
{
	struct printer *printer = arg;

	printer->writing = false;
	while (printer->batch != printer->writer.current) {
		if (printer->batch->job != NONE)
			printer->options.printed(printer->options.context, printer->batch->job);
		drop_first(printer, &printer->batch);
	}
	if (*printer->writer.problem.text)
		fail("%s", printer->writer.problem.text);
	if (printer_is_at_line_start(printer))
		progress_restore();
}

void printer_watch(struct printer *printer, struct waiter *waiter)
{
	static const struct task_kind kind = {"write output", write_batch, batch_written, true};

	if (printer->writing || printer_is_idle(printer))
		return;
	if (!printer->batch && run_clock() < printer->next_batch &&
	    !printer_is_congested(printer)) {
		waiter_until(waiter, printer->next_batch);
		return;
	}
	if (!printer->batch) {
		printer->next_batch = run_clock() + BATCH_SECONDS;
		printer->writer.current = printer->batch = printer->first;
		printer->first = NULL;
	} else if (!writer_has_room(&printer->writer)) {
		waiter_add(waiter, writer_fd(&printer->writer), POLLOUT);
		return;
	}
	printer->writing = true;
	tasks_submit(printer->options.tasks, &kind, printer);
}

bool printer_is_idle(const struct printer *printer)
{
	return !printer->first && !printer->batch;
}

bool printer_is_congested(const struct printer *printer)
{
	return printer->queued > CONGESTION;
}

bool printer_is_at_line_start(const struct printer *printer)
{
	return !printer->writing && !printer->writer.mid_line;
}
