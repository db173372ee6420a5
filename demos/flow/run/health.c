/*
 * Which nodes get jobs. A broken node fails jobs quickly, and so would swallow the whole list.
 * But failures may as well be the jobs' own fault, so a node is only rested, for longer each time.
 */
#include "flow/run/runner.h"

enum {
	FAILURES_TO_REST = 3
};

static const double FIRST_REST = 1, REST_GROWTH = 4, LONGEST_REST = 1024;

static bool is_open(const struct site *site)
{
	return site->health == WELL || site->health == ON_TRIAL;
}

static void open_slots(struct runner *runner, const struct site *site)
{
	size_t count = site->health == ON_TRIAL ? 1 : site->slots;

	scheduler_open_slots(runner->scheduler, (size_t)(site - runner->sites),
			     is_open(site) && !runner->closed ? count : 0);
	runner->has_news = true;
}

void health_set(struct runner *runner, struct site *site, enum health health)
{
	site->health = health;
	open_slots(runner, site);
}

void runner_close(struct runner *runner)
{
	runner->closed = true;
	for (size_t i = 0; i < runner->site_count; i++)
		open_slots(runner, &runner->sites[i]);
}

size_t health_count(const struct runner *runner, enum health health)
{
	size_t count = 0;

	for (size_t i = 0; i < runner->site_count; i++)
		count += runner->sites[i].health == health;
	return count;
}

static size_t count_open(const struct runner *runner)
{
	return health_count(runner, WELL) + health_count(runner, ON_TRIAL);
}

static bool failed_on(const struct runner *runner, size_t job, size_t node)
{
	const struct job_result *result = &runner->results[job];

	for (size_t i = 0; i < result->failure_count; i++)
		if (result->failed_on[i] == node)
			return true;
	return false;
}

void health_note_success(struct runner *runner, struct site *site)
{
	site->proven = true;
	site->failures = 0;
	site->rest_seconds = 0;
	if (site->health != WELL && site->health != LOST)
		health_set(runner, site, WELL);
}

/* Call this before the failure is added to the job's result. */
void health_note_failure(struct runner *runner, struct site *site, size_t job)
{
	const struct job_result *result = &runner->results[job];

	if (failed_on(runner, job, (size_t)(site - runner->sites)) ||
	    (site->proven && result->failure_count))
		return; /* the job is the likelier culprit */
	if (++site->failures < FAILURES_TO_REST || !is_open(site) || count_open(runner) == 1)
		return;
	site->rest_seconds = site->rest_seconds
				     ? lesser(site->rest_seconds * REST_GROWTH, LONGEST_REST)
				     : FIRST_REST;
	site->rest_until = runner->waiter.now + site->rest_seconds;
	printer_note(runner->printer, "node %.60s: %zu jobs in a row failed; it rests for %g s",
		     site->node->name, site->failures, site->rest_seconds);
	health_set(runner, site, RESTING);
}

/* A rest also ends when no other node is left to work; the last one then uses all its slots. */
void health_end_rests(struct runner *runner)
{
	for (size_t i = 0; i < runner->site_count; i++) {
		struct site *site = &runner->sites[i];

		if (site->health == RESTING && !count_open(runner))
			health_set(runner, site, WELL);
		else if (site->health == RESTING && runner->waiter.now >= site->rest_until)
			health_set(runner, site, ON_TRIAL);
	}
}

/* Worst is a node where jobs have only ever failed; next, one where this job has. */
static int suspicion(const struct runner *runner, size_t job, size_t node)
{
	const struct site *site = &runner->sites[node];

	return 2 * (site->failures && !site->proven) + failed_on(runner, job, node);
}

bool health_allows(const struct runner *runner, size_t job, size_t node)
{
	int own = suspicion(runner, job, node);

	for (size_t i = 0; own && i < runner->site_count; i++)
		if (is_open(&runner->sites[i]) && suspicion(runner, job, i) < own)
			return false;
	return true;
}

bool health_has_untried_node(const struct runner *runner, size_t job)
{
	for (size_t i = 0; i < runner->site_count; i++)
		if (is_open(&runner->sites[i]) && !failed_on(runner, job, i) &&
		    health_allows(runner, job, i))
			return true;
	return false;
}
