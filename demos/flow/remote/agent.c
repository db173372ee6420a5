#include "flow/remote/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "flow/system/files.h"

static const double BEAT_SECONDS = 1;

static char *path_in_folder(const struct errand *errand, enum resource direction, size_t index)
{
	return xasprintf("%s/%s", errand->folder, errand->order.files[direction].paths[index]);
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
			char *path = path_in_folder(errand, way, i);

			if (!inputs->error)
				inputs->error = -make_parents(path);
			if (way == SEND)
				inputs->parts[i] = (struct spool){.path = path, .borrowed = true};
			else
				free(path);
		}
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
	for (int i = 0; i < STREAMS; i++)
		spool_free(&errand->process.streams[i]);
	remove_tree(errand->folder);
	free(errand->folder);
	order_free(&errand->order);
	errands_remove(&agent->errands, errand);
}

static struct verdict check_outputs(const struct errand *errand, struct verdict verdict)
{
	for (size_t i = 0; verdict_is_success(verdict) && i < errand->order.files[RETURN].count;
	     i++) {
		struct spool output = spool_borrow(path_in_folder(errand, RETURN, i));

		if (output.error)
			verdict = (struct verdict){OUTPUT_MISSING, (int)i, verdict.seconds};
		spool_free(&output);
	}
	return verdict;
}

static void report_exit(struct agent *agent, struct errand *errand, struct verdict verdict)
{
	struct parcel *results = &errand->parcel;

	errands_begin_return(&agent->errands, errand, check_outputs(errand, verdict));
	for (size_t i = 0; i < STREAMS; i++)
		results->parts[i] = spool_take(&errand->process.streams[i]);
	for (size_t i = STREAMS; i < results->count; i++)
		results->parts[i] = spool_borrow(path_in_folder(errand, RETURN, i - STREAMS));
	errand->note.bytes = parcel_size(results);
	exit_note_put(&agent->wire, errand->id, &errand->note);
}

static void start(struct agent *agent, struct errand *errand)
{
	const struct order *order = &errand->order;

	if (errand->parcel.error) {
		report_exit(agent, errand, (struct verdict){NOT_STARTED, errand->parcel.error, 0});
		return;
	}
	errand->stage = COMPUTING;
	/* If the limit cannot be raised, a job that it stops will say so. */
	allow_open_files(STREAMS * ++agent->running + SPARE_FILES);
	process_start(&errand->process, &(struct process_options){order->command, order->item,
								  errand->folder, order->timeout});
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
			errand->stage = WAITING;
			wire_put(&agent->wire, FRAME_READY, errand->id, NULL, 0);
		}
		return true;
	}
}

void agent_send_results(struct agent *agent)
{
	for (struct errand *errand; (errand = agent->errands.returning.first) &&
				    parcel_send(&errand->parcel, &agent->wire, errand->id);)
		discard(agent, errand);
}

void agent_free(struct agent *agent)
{
	for (struct errand *errand; (errand = errands_any(&agent->errands));)
		discard(agent, errand);
	wire_free(&agent->wire);
}

static void update_processes(struct agent *agent, const struct waiter *waiter)
{
	for (struct errand *errand = agent->errands.held.first, *next; errand; errand = next) {
		next = errand->next;
		if (errand->stage != COMPUTING || !process_update(&errand->process, waiter))
			continue;
		agent->running--;
		if (errand->cancelled)
			discard(agent, errand);
		else
			report_exit(agent, errand, errand->process.verdict);
	}
}

/* Called between any two slow steps, so that a busy agent is not taken for a dead one. */
static void beat(struct agent *agent)
{
	double now = clock_seconds();

	if (now < agent->next_beat)
		return;
	agent->next_beat = now + BEAT_SECONDS;
	if (!wire_unwritten(&agent->wire))
		wire_put(&agent->wire, FRAME_BEAT, 0, NULL, 0);
	wire_write(&agent->wire, STDOUT_FILENO); /* the loop will meet any error again */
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
	waiter_reset(waiter);
	for (const struct errand *errand = agent->errands.held.first; errand; errand = errand->next)
		if (errand->stage == COMPUTING)
			process_watch(&errand->process, waiter);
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

int agent_serve(void)
{
	struct agent agent = {0};
	struct waiter waiter = {0};

	if (isatty(STDIN_FILENO) || isatty(STDOUT_FILENO))
		fail("the agent needs pipes, not a terminal; it is meant to be started by "
		     "'wpool-flow run', through a launcher such as 'ssh -T'");
	signals_catch();
	guard_start(false, -1);
	for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
		fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	wire_put_bytes(&agent.wire, GREETING, strlen(GREETING));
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
