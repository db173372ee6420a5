#include "host.h"

#include "stall.h"
#include "verdict.h"

#include <stdlib.h>

enum {
	START_REFUSED = 77
};

static struct {
	uint64_t failure_odds; /* 0: never */
	unsigned cpus;
	bool has_barrier;
	uint64_t good_barriers; /* those after them all fail */
	_Atomic uint64_t bytes, workers, barriers;
} host;

static _Thread_local int own_index = -1;

static bool fails_now(void)
{
	return host_is_failing() && thread_random() % host.failure_odds == 0;
}

static void *allocate(size_t size, size_t alignment, void *unused)
{
	(void)unused;
	expect(size > 0 && size % alignment == 0);
	void *block = fails_now() ? NULL : aligned_alloc(alignment, size);
	if (block)
		add_to(&host.bytes, size);
	return block;
}

static void release(void *block, size_t size, void *unused)
{
	(void)unused;
	add_to(&host.bytes, -(uint64_t)size);
	free(block);
}

static int start_worker(unsigned worker, void **data, void *unused)
{
	(void)unused;
	expect(worker < trial.options.max_workers + trial.options.spare_workers);
	if (fails_now())
		return START_REFUSED;
	own_index = (int)worker;
	*data = &own_index;
	add_to(&host.workers, 1);
	return 0;
}

static void stop_worker(unsigned worker, void *data, void *unused)
{
	(void)unused;
	host_check_worker((int)worker, data);
	add_to(&host.workers, -UINT64_C(1));
}

void host_prepare(wpool_options *options, uint64_t *random)
{
	host.failure_odds = one_in(random, 5) ? 8 + random_size(random, 8) : 0;
	host.cpus = one_in(random, 2) ? MOST_WORKERS + 1 : random_size(random, 2);
	host.has_barrier = !one_in(random, 5);
	host.good_barriers = one_in(random, 5) ? random_size(random, 5) - 1 : UINT64_MAX;
	atomic_store(&host.barriers, 0);
	options->on_start = start_worker;
	options->on_stop = stop_worker;
	if (host_is_failing() || one_in(random, 2)) {
		options->allocate = allocate;
		options->release = release;
	}
}

void host_check_all_returned(void)
{
	expect(atomic_load(&host.bytes) == 0);
	expect(atomic_load(&host.workers) == 0);
}

long host_bytes_held(void)
{
	return (long)read_count(&host.bytes);
}

bool host_is_failing(void)
{
	return host.failure_odds > 0;
}

bool host_withdraws_barrier(void)
{
	return host.has_barrier && host.good_barriers != UINT64_MAX;
}

bool host_caused(int error)
{
	return host_is_failing() && (error == -ENOMEM || error == START_REFUSED);
}

void host_check_worker(int index, const void *data)
{
	expect(index == own_index);
	expect(data == (index < 0 ? NULL : &own_index));
}

/*
 * The linker sends the library's questions about the system here. So any machine runs both the
 * spinning and the crowded paths, with a process-wide barrier, without, and with one that fails
 * for good in the middle of the work.
 */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
unsigned __wrap_wp_cpus_usable(void);
bool __wrap_wp_process_barrier_enable(void), __real_wp_process_barrier_enable(void);
bool __wrap_wp_process_barrier(void), __real_wp_process_barrier(void);

unsigned __wrap_wp_cpus_usable(void)
{
	return host.cpus;
}

bool __wrap_wp_process_barrier_enable(void)
{
	return host.has_barrier && __real_wp_process_barrier_enable();
}

bool __wrap_wp_process_barrier(void)
{
	if (add_to(&host.barriers, 1) <= host.good_barriers)
		return __real_wp_process_barrier();
	/* No thread tries again for the same pool. Those that get here last for one trial. */
	static _Thread_local int refusals;
	expect(++refusals <= (trial.other_pool ? 2 : 1));
	return false;
}
/* NOLINTEND(bugprone-reserved-identifier) */
