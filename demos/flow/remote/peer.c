#include "flow/remote/peer.h"

#include <string.h>

#include "common/alloc.h"

enum {
	PACKED_BYTES = 4 * SPOOL_BLOCK /* by one task */
};

void peer_send(struct peer *peer, uint32_t id, struct order order, double bytes, double now)
{
	struct errand *errand = errands_add(&peer->errands, id);

	errand->order = order;
	errand->transfer_began = now;
	errand->bytes_left = bytes;
}

void peer_start(struct peer *peer, uint32_t id)
{
	errands_find(&peer->errands, id)->stage = COMPUTING;
	wire_put(&peer->wire, FRAME_START, id, NULL, 0);
}

static void set_results_left(struct peer *peer, struct errand *errand, double bytes)
{
	peer->output_left = greater(peer->output_left - errand->bytes_left + bytes, 0);
	errand->bytes_left = bytes;
}

void peer_forget(struct peer *peer, struct errand *errand)
{
	struct loan *loan = &peer->loans[errand->stage == RETURNING ? RETURN : SEND];

	if (errand->stage == RETURNING)
		set_results_left(peer, errand, 0);
	errands_remove(&peer->errands, errand);
	if (loan->errand == errand)
		loan->forgotten = true;
	else
		errand_free(errand);
}

/* Returns the errand, or NULL if it has been forgotten meanwhile. */
static struct errand *end_loan(struct loan *loan)
{
	struct errand *errand = loan->forgotten ? NULL : loan->errand;

	if (loan->forgotten)
		errand_free(loan->errand);
	wire_free(&loan->packed);
	*loan = (struct loan){0};
	return errand;
}

void peer_cancel(struct peer *peer, uint32_t id)
{
	peer_forget(peer, errands_find(&peer->errands, id));
	wire_put(&peer->wire, FRAME_CANCEL, id, NULL, 0);
}

static void pack(void *arg)
{
	struct loan *loan = &((struct peer *)arg)->loans[SEND];
	struct errand *errand = loan->errand;
	const struct order *order = &errand->order;

	for (size_t i = 0; !errand->parcel.begun && i < errand->parcel.count; i++)
		if (order->caching[i] != FROM_CACHE)
			errand->parcel.parts[i] =
				spool_borrow(xstrdup(order->files[SEND].paths[i]));
	parcel_send(&errand->parcel, &loan->packed, errand->id, PACKED_BYTES);
}

/* The agent caches files when it has their whole parcel, which is before it reads a later order. */
static void packed(void *arg)
{
	struct peer *peer = arg;
	struct loan *loan = &peer->loans[SEND];

	if (!loan->forgotten)
		wire_put_bytes(&peer->wire, loan->packed.out.bytes, loan->packed.out.end);

	struct errand *errand = end_loan(loan);

	if (!errand)
		return;
	errand->bytes_left = (double)(parcel_size(&errand->parcel) - errand->parcel.moved);
	errand->sent = errand->parcel.ended;
	for (size_t i = 0; errand->sent && !errand->parcel.error && i < errand->parcel.count; i++) {
		if (errand->order.caching[i] != TO_CACHE)
			continue;
		if (!peer->cached)
			peer->cached = json_object();
		json_object_set_new_nocheck(peer->cached, errand->order.files[SEND].paths[i],
					    json_true());
	}
}

static void put_order(struct peer *peer, struct errand *errand)
{
	struct order *order = &errand->order;

	for (size_t i = 0; i < order->files[SEND].count; i++)
		if (json_object_get(peer->cached, order->files[SEND].paths[i]))
			order->caching[i] = FROM_CACHE;
	order_put(&peer->wire, errand->id, order);
	errand->parcel = parcel_create(order->files[SEND].count);
	errand->ordered = true;
}

void peer_send_inputs(struct peer *peer)
{
	static const struct task_kind kind = {"pack files", pack, packed};
	struct loan *loan = &peer->loans[SEND];

	for (struct errand *errand = peer->errands.held.first; errand; errand = errand->next) {
		while (!errand->sent) {
			if (loan->errand || wire_unwritten(&peer->wire) >= PACKED_BYTES)
				return;
			if (!errand->ordered)
				put_order(peer, errand);
			loan->errand = errand;
			tasks_submit(errand->parcel.count ? peer->tasks : NULL, &kind, peer);
		}
	}
}

double peer_input_left(const struct peer *peer, uint32_t id)
{
	return errands_find(&peer->errands, id)->bytes_left;
}

/* Transfers use a link one after another, so each had it from the end of the last. */
static struct peer_event end_transfer(struct peer *peer, struct errand *errand,
				      enum resource direction, double now)
{
	double began = greater(errand->transfer_began, peer->link_idle_since[direction]);

	peer->link_idle_since[direction] = now;
	return (struct peer_event){.news = direction == SEND ? PEER_ARRIVED : PEER_RETURNED,
				   .errand = errand,
				   .bytes = (double)errand->parcel.moved,
				   .seconds = now - began};
}

static bool accept_exit(struct peer *peer, struct errand *errand, const struct frame *frame)
{
	struct exit_note note;

	if (errand->stage != COMPUTING || !exit_note_parse(frame, &note))
		return false;
	if ((note.verdict.ending == OUTPUT_MISSING || note.verdict.ending == OUTPUT_STALE) &&
	    (size_t)note.verdict.code >= errand->order.files[RETURN].count)
		return false;
	if (note.verdict.ending == INPUT_LOST)
		json_object_clear(peer->cached); /* it may not have kept them */
	errands_begin_return(&peer->errands, errand, note.verdict);
	errand->note = note;
	errand->bytes_left = 0;
	set_results_left(peer, errand, (double)note.bytes);
	for (size_t i = STREAMS; i < errand->parcel.count; i++)
		errand->parcel.parts[i].path = guard_staging_path();
	return true;
}

static const struct peer_event nothing = {.news = PEER_NOTHING}, broken = {.news = PEER_BROKEN};

static void unpack(void *arg)
{
	struct loan *loan = arg;

	loan->accepted = parcel_receive(&loan->errand->parcel, &loan->frame);
}

static void unpacked(void *arg)
{
	((struct loan *)arg)->ended = true;
}

static struct peer_event after_unpacking(struct peer *peer, double now)
{
	bool accepted = peer->loans[RETURN].accepted;
	struct errand *errand = end_loan(&peer->loans[RETURN]);

	if (!errand)
		return nothing;

	const struct parcel *results = &errand->parcel;

	if (!accepted || results->moved > errand->note.bytes ||
	    (results->ended && !results->error && results->moved != errand->note.bytes))
		return broken;
	set_results_left(peer, errand, (double)(errand->note.bytes - results->moved));
	return results->ended ? end_transfer(peer, errand, RETURN, now) : nothing;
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
	static const struct task_kind kind = {"unpack files", unpack, unpacked};
	struct errand *errand = errands_find(&peer->errands, frame->id);

	if (!peer->introduced)
		return accept_hello(peer, frame);
	if (frame->type == FRAME_BEAT || !errand) /* a frame may have crossed a cancel */
		return nothing;
	switch (frame->type) {
	case FRAME_READY:
		if (errand->stage != SENDING || !errand->sent)
			return broken;
		errand->stage = WAITING;
		return end_transfer(peer, errand, SEND, now);
	case FRAME_LINES:
		if (errand->stage != COMPUTING || !errand->order.line_buffer || !frame->size ||
		    frame->payload[frame->size - 1] >= STREAMS)
			return broken;
		return (struct peer_event){.news = PEER_PRINTED, .errand = errand, .lines = *frame};
	case FRAME_EXIT:
		errand->transfer_began = now;
		return accept_exit(peer, errand, frame)
			       ? (struct peer_event){.news = PEER_COMPUTED, .errand = errand}
			       : broken;
	default:
		if (errand->stage != RETURNING)
			return broken;

		bool uses_disk =
			errand->parcel.count > STREAMS || errand->note.bytes >= SPOOL_BLOCK;

		peer->loans[RETURN] = (struct loan){.errand = errand, .frame = *frame};
		tasks_submit(uses_disk ? peer->tasks : NULL, &kind, &peer->loans[RETURN]);
		return nothing;
	}
}

bool peer_is_storing(const struct peer *peer)
{
	return peer->loans[RETURN].errand != NULL;
}

struct peer_event peer_next_event(struct peer *peer, double now)
{
	struct peer_event event = nothing;
	struct frame frame;
	int status = peer->greeted ? 1 : wire_take_greeting(&peer->wire);

	peer->greeted = status > 0;
	while (status > 0 && event.news == PEER_NOTHING) {
		if (peer->loans[RETURN].ended)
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
	end_loan(&peer->loans[RETURN]);
	for (struct errand *errand; (errand = errands_any(&peer->errands));)
		peer_forget(peer, errand);
	json_decref(peer->cached);
	wire_free(&peer->wire);
}
