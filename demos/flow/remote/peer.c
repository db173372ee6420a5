#include "flow/remote/peer.h"

#include "common/alloc.h"

void peer_send(struct peer *peer, uint32_t id, const struct order *order, double now)
{
	struct errand *errand = errands_add(&peer->errands, id);
	const struct path_list *inputs = &order->files[SEND];

	errand->order = *order;
	errand->transfer_began = now;
	errand->parcel = parcel_create(inputs->count);
	for (size_t i = 0; i < inputs->count; i++)
		errand->parcel.parts[i] = spool_borrow(xstrdup(inputs->paths[i]));
	order_put(&peer->wire, id, order);
}

void peer_start(struct peer *peer, uint32_t id)
{
	errands_find(&peer->errands, id)->stage = COMPUTING;
	wire_put(&peer->wire, FRAME_START, id, NULL, 0);
}

static double results_left(const struct errand *errand)
{
	if (errand->stage != RETURNING)
		return 0;
	return greater((double)errand->note.bytes - (double)errand->parcel.moved, 0);
}

void peer_forget(struct peer *peer, struct errand *errand)
{
	peer->output_left = greater(peer->output_left - results_left(errand), 0);
	errands_remove(&peer->errands, errand);
}

void peer_cancel(struct peer *peer, uint32_t id)
{
	peer_forget(peer, errands_find(&peer->errands, id));
	wire_put(&peer->wire, FRAME_CANCEL, id, NULL, 0);
}

bool peer_send_inputs(struct peer *peer)
{
	for (struct errand *errand = peer->errands.held.first; errand; errand = errand->next)
		if (errand->stage == SENDING &&
		    !parcel_send(&errand->parcel, &peer->wire, errand->id))
			return true;
	return false;
}

double peer_input_left(const struct peer *peer, uint32_t id)
{
	const struct parcel *inputs = &errands_find(&peer->errands, id)->parcel;

	return (double)(parcel_size(inputs) - inputs->moved);
}

/* Transfers use a link one after another, so each had it from the end of the last. */
static struct peer_event end_transfer(struct peer *peer, struct errand *errand,
				      enum resource direction, double now)
{
	double began = greater(errand->transfer_began, peer->link_idle_since[direction]);

	peer->link_idle_since[direction] = now;
	return (struct peer_event){direction == SEND ? PEER_ARRIVED : PEER_RETURNED, errand,
				   (double)errand->parcel.moved, now - began};
}

static bool accept_exit(struct peer *peer, struct errand *errand, const struct frame *frame)
{
	struct exit_note note;

	if (errand->stage != COMPUTING || !exit_note_parse(frame, &note))
		return false;
	if (note.verdict.ending == OUTPUT_MISSING &&
	    (size_t)note.verdict.code >= errand->order.files[RETURN].count)
		return false;
	errands_begin_return(&peer->errands, errand, note.verdict);
	errand->note.bytes = note.bytes;
	peer->output_left += (double)note.bytes;
	for (size_t i = STREAMS; i < errand->parcel.count; i++)
		errand->parcel.parts[i].path = guard_staging_path();
	return true;
}

static bool accept_results(struct peer *peer, struct errand *errand, const struct frame *frame)
{
	double before = results_left(errand);

	if (errand->stage != RETURNING || !parcel_receive(&errand->parcel, frame))
		return false;
	peer->output_left = greater(peer->output_left - before + results_left(errand), 0);
	return errand->parcel.moved <= errand->note.bytes;
}

static struct peer_event handle(struct peer *peer, const struct frame *frame, double now)
{
	const struct peer_event nothing = {.news = PEER_NOTHING}, broken = {.news = PEER_BROKEN};
	struct errand *errand = errands_find(&peer->errands, frame->id);

	if (frame->type == FRAME_BEAT || !errand) /* a frame may have crossed a cancel */
		return nothing;
	if (frame->type == FRAME_READY) {
		if (errand->stage != SENDING || !errand->parcel.ended)
			return broken;
		errand->stage = WAITING;
		return end_transfer(peer, errand, SEND, now);
	}
	if (frame->type == FRAME_EXIT) {
		errand->transfer_began = now;
		return accept_exit(peer, errand, frame)
			       ? (struct peer_event){.news = PEER_COMPUTED, .errand = errand}
			       : broken;
	}
	if (!accept_results(peer, errand, frame))
		return broken;
	if (!errand->parcel.ended)
		return nothing;
	if (!errand->parcel.error && errand->parcel.moved != errand->note.bytes)
		return broken;
	return end_transfer(peer, errand, RETURN, now);
}

struct peer_event peer_next_event(struct peer *peer, double now)
{
	struct frame frame;
	int status;

	if (!peer->greeted) {
		status = wire_take_greeting(&peer->wire);
		peer->greeted = status > 0;
		if (peer->greeted)
			return (struct peer_event){.news = PEER_GREETED};
	} else {
		while ((status = wire_take(&peer->wire, &frame)) > 0) {
			struct peer_event event = handle(peer, &frame, now);

			if (event.news != PEER_NOTHING)
				return event;
		}
	}
	return (struct peer_event){.news = status < 0 ? PEER_BROKEN : PEER_NOTHING};
}

void peer_free(struct peer *peer)
{
	for (struct errand *errand; (errand = errands_any(&peer->errands));)
		peer_forget(peer, errand);
	wire_free(&peer->wire);
}
