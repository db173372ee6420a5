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

/* To stop the jobs and send their output, if the coordinator does not hang up sooner. */
static const double LEAVING_SECONDS = 10;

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

/* An error is kept in the bundle, and reported when the job should start. */
static void prepare_folder(struct assignment *assignment)
{
	struct bundle *inputs = &assignment->bundle;

	assignment->folder = guard_scratch_path();
	*inputs = bundle_create(assignment->order.files[SEND].count);
	if (mkdir(assignment->folder, 0700) != 0)
		inputs->error = errno;
	for (enum resource way = SEND; way <= RETURN; way++) {
		for (size_t i = 0; i < assignment->order.files[way].count; i++) {
			char **path = &assignment->order.files[way].paths[i], *relative = *path;

			*path = xasprintf("%s/%s", assignment->folder, relative);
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
static void use_cache(struct agent *agent, struct assignment *assignment)
{
	for (size_t i = 0; i < assignment->order.files[SEND].count; i++) {
		const char *path = assignment->order.files[SEND].paths[i];
		int result = 0;

		if (assignment->order.caching[i] == NOT_CACHED || assignment->bundle.error)
			continue;
		if (!agent->cache)
			agent->cache = guard_scratch_path();

		char *cached = xasprintf("%s%s", agent->cache, path + strlen(assignment->folder));

		if (assignment->order.caching[i] == TO_CACHE)
			result = move_file(path, cached, false);
		assignment->bundle.error =
			-(result ? result : copy_file(cached, path, beat, agent));
		free(cached);
	}
}

static bool accept_order(struct agent *agent, const struct frame *frame)
{
	struct order order;

	if (!order_parse(frame, &order))
		return false;

	struct assignment *assignment = assignments_add(&agent->assignments, frame->id);

	assignment->order = order;
	prepare_folder(assignment);
	return true;
}

static void discard(struct agent *agent, struct assignment *assignment)
{
	remove_tree(assignment->folder);
	assignments_remove(&agent->assignments, assignment);
	assignment_free(assignment);
}

static void report_exit(struct agent *agent, struct assignment *assignment, struct verdict verdict)
{
	struct path_list outputs = assignment->order.files[RETURN];
	struct bundle *results = &assignment->bundle;
	double bytes = 0;

	verdict = outputs_check(outputs, assignment->stamps[RETURN], verdict, &bytes);
	if (verdict_is_success(verdict)) {
		char *path = find_undeclared_file(assignment->folder, assignment->order.files,
						  assignment->stamps[SEND]);

		snprintf(assignment->note.undeclared, sizeof(assignment->note.undeclared), "%s",
			 path ? path : "");
		free(path);
	}
	assignments_begin_return(&agent->assignments, assignment, verdict);
	for (size_t i = 0; i < STREAMS; i++)
		results->parts[i] = spool_take(&assignment->process.streams[i]);
	for (size_t i = STREAMS; i < results->count; i++)
		results->parts[i] = spool_borrow(xstrdup(outputs.paths[i - STREAMS]));
	assignment->note.bytes = bundle_size(results);
	exit_note_put(&agent->wire, assignment->id, &assignment->note);
}

/* No pool: a process that another thread started could hold an input open that is to be run. */
static void start(struct agent *agent, struct assignment *assignment)
{
	struct order *order = &assignment->order;

	if (assignment->bundle.error) {
		report_exit(
			agent, assignment,
			(struct verdict){.ending = INPUT_LOST, .code = assignment->bundle.error});
		return;
	}
	assignment->stage = COMPUTING;
	assignment->stamps[SEND] = inputs_prepare(order->files[SEND]);
	assignment->stamps[RETURN] = outputs_prepare(order->files[RETURN]);
	process_start(&assignment->process, &(struct process_options){.arguments = order->arguments,
								      .folder = assignment->folder,
								      .timeout = order->timeout});
	order->arguments = NULL;
}

static void cancel(struct agent *agent, struct assignment *assignment)
{
	assignment->cancelled = true;
	if (assignment->stage == COMPUTING)
		process_stop(&assignment->process);
	else
		discard(agent, assignment);
}

static void quit(struct agent *agent)
{
	guard_suspend_jobs(false);
	agent->leave_by = run_clock() + LEAVING_SECONDS;
	for (struct assignment *assignment = agent->assignments.held.first; assignment;
	     assignment = assignment->next)
		if (assignment->stage == COMPUTING)
			process_stop(&assignment->process);
}

static bool may_leave(const struct agent *agent)
{
	const struct assignment *running = agent->assignments.held.first;

	if (!agent->leave_by || run_clock() >= agent->leave_by)
		return agent->leave_by != 0;
	while (running && running->stage != COMPUTING)
		running = running->next;
	return !running && !agent->assignments.returning.first && !wire_unwritten(&agent->wire);
}

bool agent_handle(struct agent *agent, const struct frame *frame)
{
	struct assignment *assignment = assignments_find(&agent->assignments, frame->id);

	switch (frame->type) {
	case FRAME_QUIT:
		quit(agent);
		return true;
	case FRAME_SUSPEND:
	case FRAME_RESUME:
		guard_suspend_jobs(frame->type == FRAME_SUSPEND);
		return true;
	case FRAME_ORDER:
		return !assignment && accept_order(agent, frame);
	case FRAME_CANCEL:
		if (assignment) /* else it crossed the results */
			cancel(agent, assignment);
		return true;
	case FRAME_START:
		if (!assignment || assignment->stage != WAITING)
			return false;
		if (!agent->leave_by)
			start(agent, assignment);
		return true;
	default:
		if (!assignment || assignment->stage != SENDING ||
		    !bundle_receive(&assignment->bundle, frame))
			return false;
		if (assignment->bundle.ended) {
			use_cache(agent, assignment);
			assignment->stage = WAITING;
			wire_put(&agent->wire, FRAME_READY, assignment->id, NULL, 0);
		}
		return true;
	}
}

void agent_send_results(struct agent *agent)
{
	for (struct assignment *assignment;
	     (assignment = agent->assignments.returning.first) &&
	     bundle_send(&assignment->bundle, &agent->wire, assignment->id, SPOOL_BLOCK);)
		discard(agent, assignment);
}

void agent_free(struct agent *agent)
{
	for (struct assignment *assignment; (assignment = assignments_any(&agent->assignments));)
		discard(agent, assignment);
	wire_free(&agent->wire);
	free(agent->cache);
}

/* After a line too long for memory, the rest of that stream waits for the job's end. */
static void send_lines(struct agent *agent, struct assignment *assignment)
{
	for (int i = 0; i < STREAMS; i++) {
		struct spool *stream = &assignment->process.streams[i];
		struct spool lines = stream->stored ? (struct spool){0} : spool_take_lines(stream);

		if (lines.buffered) {
			spool_buffer(&lines, &(uint8_t){(uint8_t)i}, 1);
			wire_put(&agent->wire, FRAME_LINES, assignment->id, lines.buffer,
				 lines.buffered);
		}
		spool_free(&lines);
	}
}

static void update_processes(struct agent *agent, const struct waiter *waiter)
{
	for (struct assignment *assignment = agent->assignments.held.first, *next; assignment;
	     assignment = next) {
		next = assignment->next;
		if (assignment->stage != COMPUTING)
			continue;
		if (!process_update(&assignment->process, waiter)) {
			char *straggler = process_take_straggler(&assignment->process);

			if (assignment->order.line_buffer)
				send_lines(agent, assignment);
			if (straggler)
				wire_put(&agent->wire, FRAME_WAITING, assignment->id, straggler,
					 strlen(straggler));
			free(straggler);
		} else if (assignment->cancelled) {
			discard(agent, assignment);
		} else {
			struct verdict verdict = assignment->process.verdict;

			/* Whoever told us to leave may have signalled the jobs too. */
			if (agent->leave_by && verdict.ending == SIGNALLED)
				verdict = verdict_with(verdict, STOPPED, 0);
			report_exit(agent, assignment, verdict);
		}
	}
}

static void handle_frames(struct agent *agent)
{
	struct frame frame;

	for (int status; (status = wire_take(&agent->wire, &frame));) {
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
	for (struct assignment *assignment = agent->assignments.held.first; assignment;
	     assignment = assignment->next)
		if (assignment->stage == COMPUTING)
			process_watch(&assignment->process, waiter,
				      !(congested && assignment->order.line_buffer));
	waiter_add(waiter, STDIN_FILENO, POLLIN);
	waiter_until(waiter, agent->next_beat);
	if (wire_unwritten(&agent->wire) || agent->assignments.returning.first)
		waiter_add(waiter, STDOUT_FILENO, POLLOUT);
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
	return wire_write(&agent->wire, STDOUT_FILENO);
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
	do {
		wait_for_events(&agent, &waiter);
		if (stop_signal() && !agent.leave_by)
			quit(&agent);
		update_processes(&agent, &waiter);
	} while (converse(&agent, &waiter) && !may_leave(&agent));
	guard_stop();
	agent_free(&agent);
	waiter_free(&waiter);
	return STATUS_DONE;
}
