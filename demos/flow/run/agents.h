/* Nodes with agents: their pipes, their news, and their loss. */
#ifndef FLOW_AGENTS_H
#define FLOW_AGENTS_H

#include "flow/remote/peer.h"
#include "flow/run/ledger.h"

/* Starts the launchers. */
struct agents *agents_create(const struct run_context *run, struct health *health,
			     struct ledger *ledger);

/* Our end of the wire to a node, or NULL if it has no agent. */
struct peer *agents_peer(struct agents *agents, size_t node);

void agents_send(struct agents *agents, size_t attempt);
void agents_watch(struct agents *agents, struct waiter *waiter);
void agents_update(struct agents *agents, const struct waiter *waiter);

/* Silence is counted in ticks, so time for which we were suspended is not held against a node. */
void agents_tick(struct agents *agents, double seconds);

/* Have them stop their jobs, send the output, and leave. Their attempts end in a few seconds. */
void agents_stop(struct agents *agents);

/* These two wait outside the event loop. The second needs all tasks to have ended, and frees. */
void agents_suspend(struct agents *agents, bool suspended);
void agents_finish(struct agents *agents, struct waiter *waiter);

#endif
