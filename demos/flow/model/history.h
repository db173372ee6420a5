/* What happened in a run, real or simulated. The scheduler writes it and the reports read it. */
#ifndef FLOW_HISTORY_H
#define FLOW_HISTORY_H

#include "flow/model/model.h"

enum stage {
	SENDING,
	WAITING, /* has arrived, behind the slot's running job */
	COMPUTING,
	RETURNING,
	STAGES
};

enum outcome {
	UNDER_WAY,
	SUCCEEDED,
	FAILED,
	CANCELLED /* moved, taken back, or beaten by its twin */
};

/* One try at a job on one slot. Moves, copies and retries each make another. */
struct attempt {
	size_t job, node;
	size_t slot; /* counted across all nodes */
	size_t twin; /* the job's other attempt under way, or NONE */
	enum stage stage;
	enum outcome outcome;
	double began[STAGES]; /* up to `stage` */
	double ended;
};

/* From `start` on, the load test named this resource. */
struct phase {
	double start;
	enum resource bottleneck;
};

struct history {
	struct attempt *attempts;
	size_t attempt_count;
	struct phase *phases;
	size_t phase_count;
	size_t moves, copies;
	double makespan; /* when the last attempt ended */
};

/* When an attempt that has ended left a stage that it reached. */
double attempt_left(const struct attempt *attempt, enum stage stage);

/* How long an attempt that has ended spent in a stage; 0 if it never got there. */
double attempt_seconds(const struct attempt *attempt, enum stage stage);

/* What the load test said at a time. */
enum resource history_bottleneck_at(const struct history *history, double time);

void history_free(struct history *history);

#endif
