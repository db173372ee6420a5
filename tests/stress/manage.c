/* The calls on a pool as a whole, made while it works. */
#include "activities.h"
#include "host.h"
#include "verdict.h"

static void resize(uint64_t *random)
{
	/* A task must not wait for a meeting, which may be waiting for its worker. */
	if (pthread_mutex_trylock(&trial.staffing) != 0)
		return;
	unsigned before = wpool_workers(trial.pool);
	unsigned wanted = 1 + (unsigned)random_below(random, trial.options.max_workers);
	int error = wpool_resize(trial.pool, wanted);
	if (trial.options.topology == WPOOL_STATIC)
		expect(error == -ENOTSUP);
	else
		expect(!error || host_caused(error));
	expect(wpool_workers(trial.pool) == (error ? before : wanted));
	pthread_mutex_unlock(&trial.staffing);
}

static void switch_tracing(uint64_t *random)
{
	int error = wpool_trace_start(trial.pool, random_size(random, 6));
	expect(!error || error == -EBUSY || host_caused(error));
	if (error != -EBUSY && !one_in(random, 2))
		return;
	FILE *out = one_in(random, 2) ? fopen("/dev/null", "w") : NULL;
	error = wpool_trace_stop(trial.pool, out);
	expect(!error || error == -EINVAL);
	if (out)
		fclose(out);
}

static void read_statistics(uint64_t *random)
{
	unsigned worker = (unsigned)random_below(random, wpool_max_workers(trial.pool));
	wpool_worker_stats earlier = WPOOL_WORKER_STATS_INIT, later = WPOOL_WORKER_STATS_INIT;
	expect(wpool_stats_of_worker(trial.pool, worker, &earlier) == 0);
	expect(wpool_stats_of_worker(trial.pool, worker, &later) == 0);
	expect(earlier.tasks_run <= later.tasks_run && earlier.sleeps <= later.sleeps);

	size_t links = wpool_links(trial.pool);
	wpool_link_stats link = WPOOL_LINK_STATS_INIT;
	if (links > 0) {
		expect(wpool_stats_of_link(trial.pool, random_below(random, links), &link) == 0);
		expect(link.from != link.to);
	}
	expect(wpool_usable_cpus() > 0);
}

void manage_pool(uint64_t *random)
{
	if (one_in(random, 2))
		resize(random);
	else if (one_in(random, 3))
		switch_tracing(random);
	else
		read_statistics(random);
}
