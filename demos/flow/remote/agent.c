#include "flow/remote/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "common/alloc.h"
#include "flow/system/files.h"
#include "flow/template/shell.h"

static const double BEAT_SECONDS = 1;

enum {
	SPARE_FILES = 16 /* for all but the jobs' pipes */
};

/* Called between any two slow steps, so that a busy agent is not taken for a dead one. */
static void beat(void *arg)
{
	struct agent *agent = arg;
	double now = run_clock();

	if (!agent->next_beat || now < agent->next_beat)
		return;
	agent->next_beat = now + BEAT_SECONDS;
	if (!wire_unwritten(&agent->wire))
		wire_put(&agent->wire, FRAME_BEAT, 0, NULL, 0);
	wire_write(&agent->wire, STDOUT_FILENO); /* the loop will meet any error again */
}

/* An error is kept in the parcel, and reported when the job should start. */
static void prepare_folder(struct errand *errand)
{
	struct parcel *inputs = &errand->parcel;

	errand->folder = guard_scratch_path();
	*inputs = parcel_create(errand->order.files[SEND].count);
	if (mkdir(errand->folder, 0700) != 0)
		inputs->error = errno;
	for (enum resource way = SEND; way <= RETURN; way++) {
		for (size_t i = 0; i < errand->order.files[way].count; i++) {
			char **path = &errand->order.files[way].paths[i], *relative = *path;

			*path = xasprintf("%s/%s", errand->folder, relative);
			free(relative);
			if (!inputs->error)
				inputs->error = -make_parents(*path);
			if (way == SEND)
				inputs->parts[i] =
					(struct spool){.path = xstrdup(*path), .borrowed = true};
		}
	}
}

/* Each job gets a copy, as it may change the file. */
static void use_cache(struct agent *agent, struct errand *errand)
{
	for (size_t i = 0; i < errand->order.files[SEND].count; i++) {
		const char *path = errand->order.files[SEND].paths[i];
		int result = 0;

		if (errand->order.caching[i] == NOT_CACHED || errand->parcel.error)
			continue;
		if (!agent->cache)
			agent->cache = guard_scratch_path();

		char *cached = xasprintf("%s%s", agent->cache, path + strlen(errand->folder));

		if (errand->order.caching[i] == TO_CACHE && !(result = make_parents(cached)))
			result = move_file(path, cached);
		errand->parcel.error = -(result ? result : copy_file(cached, path, beat, agent));
		free(cached);
	}
}

static bool accept_order(struct agent *agent, const struct frame *frame)
{
	struct order order;

	if (!order_parse(frame, &order))
		return false;

	struct errand *errand = errands_add(&agent->errands, frame->id);

	errand->order = order;
	prepare_folder(errand);
	return true;
}

static void discard(struct agent *agent, struct errand *errand)
{
	remove_tree(errand->folder);
	errands_remove(&agent->errands, errand);
	errand_free(errand);
}

/* One such file is enough for a warning, so later jobs are spared the search. */
static void look_for_undeclared(struct agent *agent, struct errand *errand)
{
	char *path =
		find_undeclared_file(errand->folder, errand->order.files, errand->stamps[SEND]);

	if (path)
		snprintf(errand->note.undeclared, sizeof(errand->note.undeclared), "%s", path);
	agent->found_undeclared = path != NULL;
	free(path);
}

static void report_exit(struct agent *agent, struct errand *errand, struct verdict verdict)
{
	struct path_list outputs = errand->order.files[RETURN];
	struct parcel *results = &errand->parcel;
	double bytes = 0;

	verdict = outputs_check(outputs, errand->stamps[RETURN], verdict, &bytes);
	if (verdict_is_success(verdict) && !agent->found_undeclared)
		look_for_undeclared(agent, errand);
	errands_begin_return(&agent->errands, errand, verdict);
	for (size_t i = 0; i < STREAMS; i++)
		results->parts[i] = spool_take(&errand->process.streams[i]);
	for (size_t i = STREAMS; i < results->count; i++)
		results->parts[i] = spool_borrow(xstrdup(outputs.paths[i - STREAMS]));
	errand->note.bytes = parcel_size(results);
	exit_note_put(&agent->wire, errand->id, &errand->note);
}

/* No pool: a process that another thread started could hold an input open that is to be run. */
static void start(struct agent *agent, struct errand *errand)
{
	struct order *order = &errand->order;

	if (errand->parcel.error) {
		report_exit(agent, errand,
			    (struct verdict){.ending = INPUT_LOST, .code = errand->parcel.error});
		return;
	}
	errand->stage = COMPUTING;
	errand->stamps[SEND] = stamp_files(order->files[SEND]);
	errand->stamps[RETURN] = outputs_prepare(order->files[RETURN]);
	process_start(&errand->process, &(struct process_options){.arguments = order->arguments,
								  .folder = errand->folder,
								  .timeout = order->timeout});
	order->arguments = NULL;
}

static void cancel(struct agent *agent, struct errand *errand)
{
	errand->cancelled = true;
	if (errand->stage == COMPUTING)
		process_stop(&errand->process);
	else
		discard(agent, errand);
}

static void quit(struct agent *agent)
{
	agent->quitting = true;
	guard_suspend_jobs(false);
	for (struct errand *errand = agent->errands.held.first, *next; errand; errand = next) {
		next = errand->next;
		cancel(agent, errand);
	}
}

bool agent_handle(struct agent *agent, const struct frame *frame)
{
	struct errand *errand = errands_find(&agent->errands, frame->id);

	switch (frame->type) {
	case FRAME_QUIT:
		quit(agent);
		return true;
	case FRAME_SUSPEND:
	case FRAME_RESUME:
		guard_suspend_jobs(frame->type == FRAME_SUSPEND);
		return true;
	case FRAME_ORDER:
		return !errand && accept_order(agent, frame);
	case FRAME_CANCEL:
		if (errand) /* else it crossed the results */
			cancel(agent, errand);
		return true;
	case FRAME_START:
		if (!errand || errand->stage != WAITING)
			return false;
		start(agent, errand);
		return true;
	default:
		if (!errand || errand->stage != SENDING || !parcel_receive(&errand->parcel, frame))
			return false;
		if (errand->parcel.ended) {
			use_cache(agent, errand);
			errand->stage = WAITING;
			wire_put(&agent->wire, FRAME_READY, errand->id, NULL, 0);
		}
		return true;
	}
}

void agent_send_results(struct agent *agent)
{
	for (struct errand *errand;
	     (errand = agent->errands.returning.first) &&
	     parcel_send(&errand->parcel, &agent->wire, errand->id, SPOOL_BLOCK);)
		discard(agent, errand);
}

void agent_free(struct agent *agent)
{
	for (struct errand *errand; (errand = errands_any(&agent->errands));)
		discard(agent, errand);
	wire_free(&agent->wire);
	free(agent->cache);
}

/* After a line too long for memory, the rest of that stream waits for the job's end. */
static void send_lines(struct agent *agent, struct errand *errand)
{
	for (int i = 0; i < STREAMS; i++) {
		struct spool *stream = &errand->process.streams[i];
		struct spool lines = stream->stored ? (struct spool){0} : spool_take_lines(stream);

		if (lines.buffered) {
			spool_buffer(&lines, &(uint8_t){(uint8_t)i}, 1);
			wire_put(&agent->wire, FRAME_LINES, errand->id, lines.buffer,
				 lines.buffered);
		}
		spool_free(&lines);
	}
}

static void update_processes(struct agent *agent, const struct waiter *waiter)
{
	for (struct errand *errand = agent->errands.held.first, *next; errand; errand = next) {
		next = errand->next;
		if (errand->stage != COMPUTING)
			continue;
		if (!process_update(&errand->process, waiter)) {
			if (errand->order.line_buffer)
				send_lines(agent, errand);
		} else if (errand->cancelled) {
			discard(agent, errand);
		} else {
			report_exit(agent, errand, errand->process.verdict);
		}
	}
}

static void handle_frames(struct agent *agent)
{
	struct frame frame;

	for (int status; !agent->quitting && (status = wire_take(&agent->wire, &frame));) {
		if (status < 0 || !agent_handle(agent, &frame))
			fail("the agent got a message that it does not understand; "
			     "it is meant to be started by 'wpool-flow run'");
		beat(agent);
	}
}

static void wait_for_events(struct agent *agent, struct waiter *waiter)
{
	bool congested = wire_unwritten(&agent->wire) > 2 * (size_t)SPOOL_BLOCK;

	waiter_reset(waiter);
	for (struct errand *errand = agent->errands.held.first; errand; errand = errand->next)
		if (errand->stage == COMPUTING)
			process_watch(&errand->process, waiter,
				      !(congested && errand->order.line_buffer));
	if (!agent->quitting) {
		waiter_add(waiter, STDIN_FILENO, POLLIN);
		waiter_until(waiter, agent->next_beat);
		if (wire_unwritten(&agent->wire) || agent->errands.returning.first)
			waiter_add(waiter, STDOUT_FILENO, POLLOUT);
	}
	waiter_wait(waiter);
}

/* Returns false once the coordinator has gone. */
static bool converse(struct agent *agent, const struct waiter *waiter)
{
	if (waiter_ready(waiter, STDIN_FILENO) && !wire_read(&agent->wire, STDIN_FILENO))
		return false;
	handle_frames(agent);
	agent_send_results(agent);
	beat(agent);
	return agent->quitting || wire_write(&agent->wire, STDOUT_FILENO);
}

static void greet(struct agent *agent)
{
	struct termios modes;
	uint8_t hello[4];

	/* srun --unbuffered makes our output a terminal, which must pass each byte as it is. */
	if (tcgetattr(STDOUT_FILENO, &modes) == 0 && (modes.c_oflag & OPOST)) {
		modes.c_oflag &= ~(tcflag_t)OPOST;
		tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
	}
	for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
		fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	store_number(hello, spawn_prepare(MAX_SLOTS, SPARE_FILES), 2);
	store_number(hello + 2, wpool_usable_cpus(), 2);
	wire_put_bytes(&agent->wire, GREETING, strlen(GREETING));
	wire_put(&agent->wire, FRAME_HELLO, 0, hello, sizeof(hello));
	agent->next_beat = run_clock() + BEAT_SECONDS;
}

int agent_serve(void)
{
	struct agent agent = {0};
	struct waiter waiter = {0};

	if (isatty(STDIN_FILENO))
		fail("the agent reads a pipe, not a terminal; it is meant to be started by "
		     "'wpool-flow run', through a launcher such as 'ssh -T'");
	signals_catch();
	guard_start(false, -1);
	greet(&agent);
	while (!agent.quitting || agent.errands.held.first) {
		wait_for_events(&agent, &waiter);
		if (stop_signal() && !agent.quitting)
			quit(&agent);
		update_processes(&agent, &waiter);
		if (!agent.quitting && !converse(&agent, &waiter))
			break;
	}
	guard_stop();
	agent_free(&agent);
	waiter_free(&waiter);
	return STATUS_DONE;
}
