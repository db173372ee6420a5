/* Stand-ins for the parts of lib/os/ that only wrap the system: threads, memory, RCU and time. */
#include "standins.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/racy.h"
#include "os/rcu.h"

#include <errno.h>
#include <linux/futex.h>

WP_THREAD_LOCAL int model_errno;

static struct {
	unsigned cpus;
	enum model_barrier barrier;
	bool barrier_has_failed;
	int64_t now, tick;
	char read_sections[MODEL_THREADS];
} world;

void model_reset_system(void)
{
	model_set_system(1, MODEL_BARRIER_WORKS);
	world.barrier_has_failed = false;
	world.now = WP_SECOND;
	/* So a spin lasts from one round to a few. */
	world.tick = 8 * WP_MICROSECOND << model_choose(4);
}

void model_set_system(unsigned cpus, enum model_barrier barrier)
{
	world.cpus = cpus;
	world.barrier = barrier;
}

void model_read_clock(struct timespec *time)
{
	world.now += world.tick;
	*time = wp_timespec(world.now);
}

long model_futex(const void *word, int operation, uint32_t value, const struct timespec *deadline)
{
	model_step();
	if ((operation & FUTEX_CMD_MASK) == FUTEX_WAKE) {
		if (value == 1)
			model_wake_one(word);
		else
			model_wake_all(word);
		return 0;
	}
	/* No run lasts a minute. Ending such a sleep early would hide a wake-up that was lost. */
	bool may_time_out = deadline && deadline->tv_sec - world.now / WP_SECOND < 60;
	if (*(const uint32_t *)word != value || model_sleep(word, may_time_out))
		return 0;
	/* The library naps in place of a failed barrier: in time, each store becomes visible. */
	static const struct model_site nap = {__FILE__, "a nap", .order = __ATOMIC_SEQ_CST};
	if (world.barrier_has_failed)
		model_fence_everywhere(&nap);
	errno = ETIMEDOUT;
	return -1;
}

void model_meet(uint32_t *arrived, uint32_t size)
{
	if (++*arrived == size)
		model_wake_all(arrived);
	else
		model_sleep(arrived, false);
}

void wp_racy_point(enum wp_racy_point point)
{
	(void)point;
	if (model_choose(8) == 0)
		model_dawdle();
}

bool wp_process_barrier_enable(void)
{
	return world.barrier != MODEL_BARRIER_IS_MISSING;
}

bool model_process_barrier(const struct model_site *site)
{
	if (world.barrier == MODEL_BARRIER_MAY_FAIL && model_choose(2)) {
		world.barrier_has_failed = true;
		return false;
	}
	model_fence_everywhere(site);
	return true;
}

unsigned wp_cpus_usable(void)
{
	return world.cpus;
}

int wp_thread_start(pthread_t *thread, size_t stack_size, void *(*body)(void *), void *arg)
{
	(void)stack_size;
	*thread = model_start(body, arg);
	return 0;
}

void wp_thread_unblock_faults(void)
{
}

void wp_thread_name(const char *name)
{
	(void)name;
}

int wp_thread_get_cpus(struct wp_cpu_set *cpus)
{
	(void)cpus;
	return -ENOTSUP;
}

int wp_thread_set_cpus(const struct wp_cpu_set *cpus)
{
	(void)cpus;
	return -ENOTSUP;
}

int wp_thread_pin(const struct wp_cpu_set *cpus, unsigned n)
{
	(void)cpus, (void)n;
	return -ENOTSUP;
}

void wp_thread_get_scheduling(struct wp_scheduling *scheduling)
{
	(void)scheduling;
}

void wp_thread_set_scheduling(const struct wp_scheduling *scheduling)
{
	(void)scheduling;
}

struct wp_thread_id wp_thread_identify(void)
{
	return (struct wp_thread_id){0};
}

uint64_t wp_thread_cpu_time(struct wp_thread_id thread)
{
	(void)thread;
	return 0;
}

uint64_t wp_thread_ready_time(struct wp_thread_id thread)
{
	(void)thread;
	return 0;
}

void *wp_allocate(const struct wp_memory *memory, size_t size)
{
	(void)memory;
	return model_allocate(size, 0xa5);
}

void wp_release(const struct wp_memory *memory, void *block, size_t size)
{
	(void)memory, (void)size;
	model_release(block);
}

void *wp_allocate_lines(const struct wp_memory *memory, size_t count, size_t size)
{
	(void)memory;
	return model_allocate(count * size, 0);
}

void wp_release_lines(const struct wp_memory *memory, void *block, size_t count, size_t size)
{
	wp_release(memory, block, count * size);
}

/* A lock for each reader orders it with a grace period, as RCU does, and with no other reader. */

bool wp_rcu_usable(void)
{
	return true;
}

bool wp_rcu_read_lock(void)
{
	return model_lock(&world.read_sections[model_this_thread()]) == 0;
}

void wp_rcu_read_unlock(void)
{
	model_unlock(&world.read_sections[model_this_thread()]);
}

bool wp_rcu_synchronize(void)
{
	for (int reader = 0; reader < MODEL_THREADS; reader++) {
		model_lock(&world.read_sections[reader]);
		model_unlock(&world.read_sections[reader]);
	}
	return true;
}
