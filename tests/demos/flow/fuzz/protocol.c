#include <errno.h>
#include <string.h>

#include "common/alloc.h"
#include "exercise.h"
#include "flow/remote/agent.h"
#include "flow/remote/peer.h"
#include "flow/template/shell.h"

enum {
	PIECE = 23, /* bytes fed at a time, so that frames are split at odd places */
	ORDERS = 3  /* with ids from 0, and as many outputs as the id */
};

static void feed(struct wire *wire, const uint8_t *bytes, size_t size, size_t offset)
{
	wire_feed(wire, bytes + offset, size - offset < PIECE ? size - offset : PIECE);
}

static void check_results(const struct assignment *assignment)
{
	const struct bundle *bundle = &assignment->bundle;
	struct verdict verdict = assignment->note.verdict;

	REQUIRE(bundle->count == STREAMS + (verdict_is_success(verdict) ? assignment->id : 0));
	REQUIRE(bundle->error || bundle_size(bundle) == assignment->note.bytes);
	REQUIRE(verdict.ending <= STOPPED && verdict.seconds >= 0);
	REQUIRE((verdict.ending != OUTPUT_MISSING && verdict.ending != OUTPUT_STALE) ||
		(uint32_t)verdict.code < assignment->id);
	for (size_t i = STREAMS; i < bundle->count; i++) {
		REQUIRE(strstr(bundle->parts[i].path, "./.wpool-flow-") == bundle->parts[i].path);
		REQUIRE(bundle->parts[i].mode <= 0777);
	}
}

/* Act on events as a run does. Returns false once the peer is broken. */
static bool follow_peer(struct peer *peer, size_t *results)
{
	for (;;) {
		struct peer_event event = peer_next_event(peer, 1);

		if (event.news == PEER_NOTHING || event.news == PEER_BROKEN)
			return event.news == PEER_NOTHING;
		if (event.news == PEER_ARRIVED)
			peer_start(peer, event.assignment->id);
		if (event.news == PEER_PRINTED)
			REQUIRE(event.frame.payload[event.frame.size - 1] < STREAMS);
		if (event.news == PEER_RETURNED) {
			check_results(event.assignment);
			peer_forget(peer, event.assignment);
			++*results;
		}
	}
}

size_t exercise_coordinator(const uint8_t *bytes, size_t size)
{
	char *outputs[ORDERS] = {"a", "b/c"};
	struct peer peer = {0};
	size_t results = 0;

	for (uint32_t id = 0; id < ORDERS; id++)
		peer_send(&peer, id,
			  (struct order){.arguments = command_arguments("x", NULL),
					 .files[RETURN] = {words_copy(outputs, id), id},
					 .caching = xstrdup(""),
					 .line_buffer = true},
			  0, 0);
	peer_send_inputs(&peer);
	for (size_t offset = 0; offset < size; offset += PIECE) {
		feed(&peer.wire, bytes, size, offset);
		if (!follow_peer(&peer, &results))
			break;
	}
	REQUIRE(results <= ORDERS);
	peer_free(&peer);
	return results;
}

/* Checked here before the agent touches the disk, and in another way than it does. */
static void require_contained_paths(const struct frame *frame)
{
	struct order order;

	if (frame->type != FRAME_ORDER || !order_parse(frame, &order))
		return;
	for (int way = 0; way < DIRECTIONS; way++) {
		for (size_t i = 0; i < order.files[way].count; i++) {
			char *path = xasprintf("/%s/", order.files[way].paths[i]);

			REQUIRE(path[1] != '/' && !strstr(path, "/../"));
			free(path);
		}
	}
	order_free(&order);
}

static bool follow_orders(struct agent *agent, size_t *results)
{
	struct frame frame;
	int status = 0;

	while ((status = wire_take(&agent->wire, &frame)) > 0) {
		struct assignment *assignment = assignments_find(&agent->assignments, frame.id);

		require_contained_paths(&frame);
		/* No fuzzed command may run: a job whose inputs failed is only reported. */
		if (frame.type == FRAME_START && assignment)
			assignment->bundle.error = ECANCELED;
		if (!agent_handle(agent, &frame))
			return false;
		assignment = assignments_find(&agent->assignments, frame.id);
		REQUIRE(!assignment || assignment->stage != COMPUTING);
		*results += frame.type == FRAME_START && !agent->leave_by;
	}
	agent_send_results(agent);
	return status == 0;
}

size_t exercise_agent(const uint8_t *bytes, size_t size)
{
	struct agent agent = {0};
	size_t results = 0;

	for (size_t offset = 0; offset < size; offset += PIECE) {
		feed(&agent.wire, bytes, size, offset);
		if (!follow_orders(&agent, &results))
			break;
	}
	agent_free(&agent);
	return results;
}
