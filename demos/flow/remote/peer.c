#include "flow/remote/peer.h"

#include <stdlib.h>

#include "common/alloc.h"

enum {
	PACKED_BYTES = 4 * SPOOL_BLOCK /* by one task */
};

void peer_send(struct peer *peer, uint32_t id, struct order order, double bytes, double now)
{
	struct assignment *assignment = assignments_add(&peer->assignments, id);

	assignment->order = order;
	assignment->transfer_began = now;
	assignment->bytes_left = bytes;
}

void peer_start(struct peer *peer, uint32_t id)
{
	assignments_find(&peer->assignments, id)->stage = COMPUTING;
	wire_put(&peer->wire, FRAME_START, id, NULL, 0);
}

static void set_results_left(struct peer *peer, struct assignment *assignment, double bytes)
{
	peer->output_left = greater(peer->output_left - assignment->bytes_left + bytes, 0);
	assignment->bytes_left = bytes;
}

void peer_forget(struct peer *peer, struct assignment *assignment)
{
	struct bundle_task *task = &peer->in_task[assignment->stage == RETURNING ? RETURN : SEND];

	if (assignment->stage == RETURNING)
		set_results_left(peer, assignment, 0);
	assignments_remove(&peer->assignments, assignment);
	if (task->assignment == assignment)
		task->forgotten = true;
	else
		assignment_free(assignment);
}

/* Returns the assignment, or NULL if it has been forgotten meanwhile. */
static struct assignment *end_task(struct bundle_task *task)
{
	struct assignment *assignment = task->forgotten ? NULL : task->assignment;

	if (task->forgotten)
		assignment_free(task->assignment);
	wire_free(&task->packed);
	*task = (struct bundle_task){0};
	return assignment;
}

void peer_cancel(struct peer *peer, uint32_t id)
{
	peer_forget(peer, assignments_find(&peer->assignments, id));
	wire_put(&peer->wire, FRAME_CANCEL, id, NULL, 0);
}

static void pack(void *arg)
{
	struct bundle_task *task = &((struct peer *)arg)->in_task[SEND];
	struct assignment *assignment = task->assignment;
	const struct order *order = &assignment->order;

	for (size_t i = 0; !assignment->bundle.begun && i < assignment->bundle.count; i++)
		if (order->caching[i] != FROM_CACHE)
			assignment->bundle.parts[i] =
				spool_borrow(xstrdup(order->files[SEND].paths[i]));
	bundle_send(&assignment->bundle, &task->packed, assignment->id, PACKED_BYTES);
}

/* The agent caches files when it has their whole bundle, which is before it reads a later order. */
static void packed(void *arg)
{
	struct peer *peer = arg;
	struct bundle_task *task = &peer->in_task[SEND];

	if (!task->forgotten)
		wire_put_bytes(&peer->wire, task->packed.out.bytes, task->packed.out.end);

	struct assignment *assignment = end_task(task);

	if (!assignment)
		return;
	assignment->bytes_left =
		(double)(bundle_size(&assignment->bundle) - assignment->bundle.moved);
	assignment->sent = assignment->bundle.ended;
	if (!assignment->sent || assignment->bundle.error)
		return;
	for (size_t i = 0; i < assignment->bundle.count; i++)
		if (assignment->order.caching[i] == TO_CACHE)
			*tally_at(&peer->cached, KEY(0, assignment->order.files[SEND].paths[i])) =
				1;
}

static void put_order(struct peer *peer, struct assignment *assignment)
{
	struct order *order = &assignment->order;

	for (size_t i = 0; i < order->files[SEND].count; i++)
		if (tally_get(&peer->cached, KEY(0, order->files[SEND].paths[i])))
			order->caching[i] = FROM_CACHE;
	order_put(&peer->wire, assignment->id, order);
	assignment->bundle = bundle_create(order->files[SEND].count);
	assignment->ordered = true;
}

void peer_send_inputs(struct peer *peer)
{
	static const struct task_kind kind = {"pack files", pack, packed, true};
	struct bundle_task *task = &peer->in_task[SEND];

	for (struct assignment *assignment = peer->assignments.held.first; assignment;
	     assignment = assignment->next) {
		while (!assignment->sent) {
			if (task->assignment || wire_unwritten(&peer->wire) >= PACKED_BYTES)
				return;
			if (!assignment->ordered)
				put_order(peer, assignment);
			task->assignment = assignment;
			tasks_submit(assignment->bundle.count ? peer->tasks : NULL, &kind, peer);
		}
	}
}

double peer_input_left(const struct peer *peer, uint32_t id)
{
	return assignments_find(&peer->assignments, id)->bytes_left;
}

/* Transfers use a link one after another, so each had it from the end of the last. */
static struct peer_event end_transfer(struct peer *peer, struct assignment *assignment,
				      enum resource direction, double now)
{
	double began = greater(assignment->transfer_began, peer->link_idle_since[direction]);

	peer->link_idle_since[direction] = now;
	return (struct peer_event){.news = direction == SEND ? PEER_ARRIVED : PEER_RETURNED,
				   .assignment = assignment,
				   .bytes = (double)assignment->bundle.moved,
				   .seconds = now - began};
}

static bool accept_exit(struct peer *peer, struct assignment *assignment, const struct frame *frame)
{
	struct exit_note note;

	if (assignment->stage != COMPUTING || !exit_note_parse(frame, &note))
		return false;
	if ((note.verdict.ending == OUTPUT_MISSING || note.verdict.ending == OUTPUT_STALE) &&
	    (size_t)note.verdict.code >= assignment->order.files[RETURN].count)
		return false;
	if (note.verdict.ending == INPUT_LOST) { /* it may not have kept them */
		free(peer->cached.entries);
		peer->cached = (struct tally){0};
	}
	assignments_begin_return(&peer->assignments, assignment, note.verdict);
	assignment->note = note;
	assignment->bytes_left = 0;
	set_results_left(peer, assignment, (double)note.bytes);
	for (size_t i = STREAMS; i < assignment->bundle.count; i++)
		assignment->bundle.parts[i].path = guard_staging_path();
	return true;
}

static const struct peer_event nothing = {.news = PEER_NOTHING}, broken = {.news = PEER_BROKEN};

static void unpack(void *arg)
{
	struct bundle_task *task = arg;

	task->accepted = bundle_receive(&task->assignment->bundle, &task->frame);
}

static void unpacked(void *arg)
{
	((struct bundle_task *)arg)->ended = true;
}

static struct peer_event after_unpacking(struct peer *peer, double now)
{
	bool accepted = peer->in_task[RETURN].accepted;
	struct assignment *assignment = end_task(&peer->in_task[RETURN]);

	if (!assignment)
		return nothing;

	const struct bundle *results = &assignment->bundle;

	if (!accepted || results->moved > assignment->note.bytes ||
	    (results->ended && !results->error && results->moved != assignment->note.bytes))
		return broken;
	set_results_left(peer, assignment, (double)(assignment->note.bytes - results->moved));
	return results->ended ? end_transfer(peer, assignment, RETURN, now) : nothing;
}

static struct peer_event accept_hello(struct peer *peer, const struct frame *frame)
{
	if (frame->type != FRAME_HELLO || frame->size != 4)
		return broken;
	peer->introduced = true;
	peer->capacity = load_number(frame->payload, 2);
	peer->cores = load_number(frame->payload + 2, 2);
	return peer->capacity && peer->cores ? (struct peer_event){.news = PEER_GREETED} : broken;
}

static struct peer_event handle(struct peer *peer, const struct frame *frame, double now)
{
	static const struct task_kind kind = {"unpack files", unpack, unpacked, true};
	struct assignment *assignment = assignments_find(&peer->assignments, frame->id);

	if (!peer->introduced)
		return accept_hello(peer, frame);
	if (frame->type == FRAME_BEAT || !assignment) /* a frame may have crossed a cancel */
		return nothing;
	switch (frame->type) {
	case FRAME_READY:
		if (assignment->stage != SENDING || !assignment->sent)
			return broken;
		assignment->stage = WAITING;
		return end_transfer(peer, assignment, SEND, now);
	case FRAME_LINES:
		if (assignment->stage != COMPUTING || !assignment->order.line_buffer ||
		    !frame->size || frame->payload[frame->size - 1] >= STREAMS)
			return broken;
		return (struct peer_event){
			.news = PEER_PRINTED, .assignment = assignment, .frame = *frame};
	case FRAME_WAITING:
		return (struct peer_event){
			.news = PEER_WAITING, .assignment = assignment, .frame = *frame};
	case FRAME_EXIT:
		assignment->transfer_began = now;
		return accept_exit(peer, assignment, frame)
			       ? (struct peer_event){.news = PEER_COMPUTED,
						     .assignment = assignment}
			       : broken;
	default:
		if (assignment->stage != RETURNING)
			return broken;

		bool uses_disk =
			assignment->bundle.count > STREAMS || assignment->note.bytes >= SPOOL_BLOCK;

		peer->in_task[RETURN] =
			(struct bundle_task){.assignment = assignment, .frame = *frame};
		tasks_submit(uses_disk ? peer->tasks : NULL, &kind, &peer->in_task[RETURN]);
		return nothing;
	}
}

bool peer_is_storing(const struct peer *peer)
{
	return peer->in_task[RETURN].assignment != NULL;
}

struct peer_event peer_next_event(struct peer *peer, double now)
{
	struct peer_event event = nothing;
	struct frame frame;
	int status = peer->greeted ? 1 : wire_take_greeting(&peer->wire);

	peer->greeted = status > 0;
	while (status > 0 && event.news == PEER_NOTHING) {
		if (peer->in_task[RETURN].ended)
			event = after_unpacking(peer, now);
		else if (peer_is_storing(peer))
			break;
		else if ((status = wire_take(&peer->wire, &frame)) > 0)
			event = handle(peer, &frame, now);
	}
	return status < 0 ? broken : event;
}

void peer_free(struct peer *peer)
{
	end_task(&peer->in_task[RETURN]);
	for (struct assignment *assignment; (assignment = assignments_any(&peer->assignments));)
		peer_forget(peer, assignment);
	free(peer->cached.entries);
	wire_free(&peer->wire);
}
