/* The insides of a real run, shared by the files of this folder. */
#ifndef FLOW_RUNNER_H
#define FLOW_RUNNER_H

#include "flow/remote/launcher.h"
#include "flow/remote/peer.h"
#include "flow/run/printer.h"
#include "flow/run/run.h"
#include "flow/run/tuner.h"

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
	size_t slots, most_slots; /* that may be used now, and ever */
	unsigned cores;
	size_t failures; /* different jobs that failed here since the last success */
	bool proven;     /* some job has succeeded here */
	double rest_seconds, rest_until;
	/* With an agent. */
	struct launcher launcher;
	struct peer peer;
	double silent_seconds;
	struct traffic total[DIRECTIONS], unsampled[DIRECTIONS];
};

static inline bool is_connected(const struct site *site)
{
	return site->has_agent && site->health != LOST;
}

struct local_slot {
	size_t attempt; /* NONE: idle */
	struct process process;
	struct path_list outputs;
	struct stamp *stamps;
};

struct stream {
	bool open, starved;           /* starved: of input */
	size_t *unused, unused_count; /* entries of the table */
	size_t kept_failures;
};

struct monitor {
	double next;
	struct machine_sample first, last, sample; /* the task fills in `sample` */
	double lock_waiters, possible_waiters;     /* sums over the samples */
	struct tuner tuner;
	bool told_of_memory;
};

struct runner {
	const struct run_plan *plan;
	struct run_outcome outcome;
	struct scheduler *scheduler;
	struct printer *printer;
	struct waiter waiter;
	struct tasks tasks;
	struct stream stream;
	struct monitor monitor;
	struct site *sites;
	size_t site_count;
	struct local_slot *slots; /* all of them; those of nodes with agents stay idle */
	size_t slots_used;        /* those from here on have never been */
	struct job_result *results;
	double surplus_output;   /* bytes that successes returned beyond what they declared */
	double origin;           /* run_clock() at the start */
	bool closed;             /* no more jobs may start */
	bool must_stop, stopped; /* nor may the running ones go on */
	bool has_news;           /* the scheduler has heard of an event since it last decided */
	bool told_of_undeclared;
};

/* An attempt that has ended, and whose outputs are yet to be looked at. */
struct delivery {
	size_t attempt;
	struct verdict verdict;
	struct spool streams[STREAMS];
	double bytes;
	struct stamp *stamps; /* of a local job */
	struct bundle staged; /* of a remote one */
};

/* local.c: jobs that run in the current directory. */
void local_start(struct runner *runner, size_t id);
void local_watch(struct runner *runner);
void local_update(struct runner *runner);
bool local_is_launching(const struct runner *runner);
void local_stop(struct runner *runner);

/* sites.c: nodes with agents. */
void site_connect(struct runner *runner, struct site *site);
void site_send(struct runner *runner, struct site *site, size_t id);
void site_watch(struct runner *runner, struct site *site);
void site_update(struct runner *runner, struct site *site);
void site_tick(struct runner *runner, struct site *site, double seconds);
void site_abandon_attempts(struct runner *runner, struct site *site);

/* disconnect.c */
void sites_suspend(struct runner *runner, bool suspended);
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

/* deliver.c: takes over what the delivery points to, and concludes the attempt now or later. */
void deliver(struct runner *runner, struct delivery delivery);

/* pass_on.c. The streams are taken over; they are the job's last if it has ended for good. */
void pass_on(struct runner *runner, size_t job, struct spool streams[STREAMS]);
bool passes_lines_on(const struct runner *runner, size_t job);

/* stream.c. A job that is fed must be decided on before the next. */
void stream_open(struct runner *runner);
bool stream_feed(struct runner *runner);
void stream_watch(struct runner *runner);
void stream_update(struct runner *runner);
void stream_forget(struct runner *runner, size_t job);

/* live_line.c */
void show_progress(struct runner *runner);

/* monitor.c */
void monitor_open(struct runner *runner);
void monitor_watch(struct runner *runner);

/* advice.c: fills in the outcome's observation, savings and advice. */
void add_advice(struct runner *runner);

#endif
