/* Running a test on every kind of pool. */
#ifndef TESTS_POOLS_H
#define TESTS_POOLS_H

#include <criterion/criterion.h>
#include <workpool/workpool.h>

#include <stdatomic.h>

/* Sanitizers and emulators are slow, so they get a share of each large count. */
#define SCALED(count) ((count) / SLOWDOWN)

/* One for all suites: Criterion 2.4 leaks in its own runner when timeouts differ. */
#define TIMEOUT 180

enum which_pools {
	ALL_POOLS,     /* 1, 2 and 16 workers */
	SHARING_POOLS, /* those where another worker can take a blocked one's work */
	MOVING_POOLS,  /* all but static */
	ONE_WORKER,
	TWO_WORKERS,
};

struct trial {
	enum which_pools which;
	wpool_options options;
	unsigned step;
	wpool *pool;
	unsigned workers;
	bool is_static;
};

/* Destroys the last pool, and sets the options for the next. Starting a pool is a second step. */
bool trial_next(struct trial *trial);
bool trial_start(struct trial *trial);

/* The remaining arguments are designated initialisers for wpool_options. */
#define TRIAL(which_, ...)                                                           \
	{                                                                            \
		.which = (which_), .options = { sizeof(wpool_options), __VA_ARGS__ } \
	}
#define FOR_POOLS(name, ...) \
	for (struct trial name = TRIAL(__VA_ARGS__, ); trial_next(&(name)) && trial_start(&(name));)
#define FOR_OPTIONS(name, ...) for (struct trial name = TRIAL(__VA_ARGS__, ); trial_next(&(name));)

/* Assertions that name the pool. Only for the test's own thread. */
#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define CHECK_EQ(actual, expected) \
	check_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK_EQ(call, 0)
void check_equal(long long actual, long long expected, const char *text, const char *file,
		 int line);

wpool_group *make_group(wpool *pool, const wpool_group_options *options);
#define GROUP(pool, ...) \
	make_group(pool, &(wpool_group_options){sizeof(wpool_group_options), __VA_ARGS__})

/* Waits, checks the status, and destroys the group. */
#define FINISH(group, status) CHECK_EQ(finish_group(group), status)
int finish_group(wpool_group *group);

int submit_to(wpool_group *group, unsigned worker, wpool_task_fn *fn, void *arg);

/* The sum over all workers. */
wpool_worker_stats total_stats(const wpool *pool);

/* Returns once every worker is parked. */
void await_asleep(const wpool *pool);

#endif
