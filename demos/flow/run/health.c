#include "flow/run/health.h"

#include "common/alloc.h"

enum {
	FAILURES_TO_REST = 3
};

static const double FIRST_REST = 1, REST_GROWTH = 4, LONGEST_REST = 1024;

struct health {
	const struct run_context *run;
	bool closed;
	size_t count;
	struct node_health {
		enum condition condition;
		size_t limit;    /* of slots; 0: none */
		size_t failures; /* different jobs that failed here since the last success */
		bool proven;     /* some job has succeeded here */
		double rest_seconds, rest_until;
	} nodes[];
};

struct health *health_create(const struct run_context *run)
{
	size_t count = run->plan->platform->node_count;
	struct health *health = xcalloc(1, sizeof(*health) + count * sizeof(*health->nodes));

	health->run = run;
	health->count = count;
	return health;
}

static bool is_open(const struct health *health, size_t node)
{
	return health->nodes[node].condition == WELL || health->nodes[node].condition == ON_TRIAL;
}

void health_set(struct health *health, size_t node, enum condition condition)
{
	size_t slots = health->run->outcome->nodes[node].slots;
	size_t limit = condition == ON_TRIAL ? 1 : health->nodes[node].limit;

	health->nodes[node].condition = condition;
	if (limit && limit < slots)
		slots = limit;
	scheduler_open_slots(health->run->scheduler, node,
			     is_open(health, node) && !health->closed ? slots : 0);
}

void health_limit(struct health *health, size_t node, size_t slots)
{
	if (slots == health->nodes[node].limit)
		return;
	health->nodes[node].limit = slots;
	health_set(health, node, health->nodes[node].condition);
}

void health_close(struct health *health)
{
	health->closed = true;
	for (size_t i = 0; i < health->count; i++)
		health_set(health, i, health->nodes[i].condition);
}

bool health_is_closed(const struct health *health)
{
	return health->closed;
}

size_t health_count(const struct health *health, enum condition condition)
{
	size_t count = 0;

	for (size_t i = 0; i < health->count; i++)
		count += health->nodes[i].condition == condition;
	return count;
}

static size_t count_open(const struct health *health)
{
	return health_count(health, WELL) + health_count(health, ON_TRIAL);
}

static bool failed_on(const struct health *health, size_t job, size_t node)
{
	const struct job_result *result = &health->run->outcome->results[job];

	for (size_t i = 0; i < result->failure_count; i++)
		if (result->failed_on[i] == node)
			return true;
	return false;
}

void health_note_success(struct health *health, size_t node)
{
	struct node_health *own = &health->nodes[node];

	own->proven = true;
	own->failures = 0;
	own->rest_seconds = 0;
	if (own->condition != WELL && own->condition != LOST)
		health_set(health, node, WELL);
}

void health_note_failure(struct health *health, size_t node, size_t job)
{
	const struct run_context *run = health->run;
	struct node_health *own = &health->nodes[node];

	if (failed_on(health, job, node) ||
	    (own->proven && run->outcome->results[job].failure_count))
		return; /* the job is the likelier culprit */
	if (++own->failures < FAILURES_TO_REST || !is_open(health, node) || count_open(health) == 1)
		return;
	own->rest_seconds =
		greater(lesser(own->rest_seconds * REST_GROWTH, LONGEST_REST), FIRST_REST);
	own->rest_until = run_clock() + own->rest_seconds;
	printer_note(run->printer, "node %.60s: %zu jobs in a row failed; it rests for %g s",
		     run->plan->platform->nodes[node].name, own->failures, own->rest_seconds);
	health_set(health, node, RESTING);
}

/* A rest also ends when no other node is left to work; the last one then uses all its slots. */
void health_end_rests(struct health *health, double now)
{
	for (size_t i = 0; i < health->count; i++) {
		if (health->nodes[i].condition == RESTING && !count_open(health))
			health_set(health, i, WELL);
		else if (health->nodes[i].condition == RESTING &&
			 now >= health->nodes[i].rest_until)
			health_set(health, i, ON_TRIAL);
	}
}

/* Worst is a node where jobs have only ever failed; next, one where this job has. */
static int suspicion(const struct health *health, size_t job, size_t node)
{
	return 2 * (health->nodes[node].failures && !health->nodes[node].proven) +
	       failed_on(health, job, node);
}

bool health_allows(const struct health *health, size_t job, size_t node)
{
	int own = suspicion(health, job, node);

	for (size_t i = 0; own && i < health->count; i++)
		if (is_open(health, i) && suspicion(health, job, i) < own)
			return false;
	return true;
}

bool health_has_untried_node(const struct health *health, size_t job)
{
	for (size_t i = 0; i < health->count; i++)
		if (is_open(health, i) && !failed_on(health, job, i) &&
		    health_allows(health, job, i))
			return true;
	return false;
}
