/* The insides of a real run, shared by the files of this folder. */
#ifndef FLOW_RUNNER_H
#define FLOW_RUNNER_H

#include "flow/remote/launcher.h"
#include "flow/remote/peer.h"
#include "flow/run/printer.h"
#include "flow/run/run.h"

enum health {
	CONNECTING,
	WELL,
	RESTING,  /* too many jobs in a row failed there */
	ON_TRIAL, /* back from a rest, with one slot */
	LOST
};

struct traffic {
	double bytes, seconds;
};

struct site { /* a node, while the run lasts */
	const struct node *node;
	bool has_agent;
	enum health health;
	size_t strikes; /* different jobs that failed here since the last success */
	bool proven;    /* some job has succeeded here */
	double rest_seconds, rest_until;
	/* With an agent. */
	struct launcher launcher;
	struct peer peer;
	double silent_seconds;
	struct traffic total[DIRECTIONS], unsampled[DIRECTIONS];
};

struct local_slot {
	size_t attempt; /* NONE: idle */
	struct process process;
};

struct runner {
	const struct run_plan *plan;
	struct scheduler *scheduler;
	struct printer *printer;
	struct waiter waiter;
	struct site *sites;
	size_t site_count;
	struct local_slot *slots; /* all of them; those of nodes with agents stay idle */
	size_t slot_count;
	struct job_result *results;
	size_t succeeded, failed;
	double surplus_output; /* bytes that successes returned beyond what they declared */
	double origin;         /* clock_seconds() at the start */
	bool closed;           /* no more jobs may start */
	bool has_news;         /* the scheduler has heard of an event since it last decided */
};

/* local.c: jobs that run in the current directory. */
void local_start(struct runner *runner, size_t attempt);
void local_watch(struct runner *runner);
void local_update(struct runner *runner);
void local_stop(struct runner *runner);

/* sites.c: nodes with agents. */
void site_connect(struct runner *runner, struct site *site);
void site_send(struct runner *runner, struct site *site, size_t attempt);
void site_watch(struct runner *runner, struct site *site);
void site_update(struct runner *runner, struct site *site);
void site_tick(struct runner *runner, struct site *site, double seconds);
void site_abandon_attempts(struct runner *runner, struct site *site);
void sites_disconnect(struct runner *runner);

/* health.c: which nodes get jobs. */
void health_set(struct runner *runner, struct site *site, enum health health);
void health_note_success(struct runner *runner, struct site *site);
void health_note_failure(struct runner *runner, struct site *site, size_t job);
void health_end_rests(struct runner *runner);
bool health_allows(const struct runner *runner, size_t job, size_t node);
bool health_has_untried_node(const struct runner *runner, size_t job);
size_t health_count(const struct runner *runner, enum health health);
void runner_close(struct runner *runner);

/* conclude.c: what the end of an attempt means for its job. */
void conclude_computing(struct runner *runner, size_t attempt, struct verdict verdict);
void conclude_attempt(struct runner *runner, size_t id, struct verdict verdict,
		      struct spool streams[STREAMS], double output_bytes);
void conclude_abandoned(struct runner *runner, size_t attempt);
void conclude_printed(void *context, size_t job);

/* hindsight.c */
void add_hindsight(const struct runner *runner, struct run_outcome *outcome);

#endif
