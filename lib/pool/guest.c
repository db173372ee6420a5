#include "pool/guest.h"

#include "pool/pool.h"

/*
 * Reading the clock twice would slow a tiny loop by a tenth. So after a call shorter than this, the
 * next is timed by the coarse clock. That errs either way by one tick, and is right on average.
 */
#define SHORT_CALL (20 * WP_MICROSECOND)

/* Reading a thread's CPU time is a system call, so a call shorter than this counts as all CPU. */
#define LONG_CALL WP_MILLISECOND

/* The thread's CPU time when it last read that. */
static WP_THREAD_LOCAL uint64_t cpu_time_before;

/* A thread goes back to the same guest, whose helpers may still be waiting for its next loop. */
static WP_THREAD_LOCAL unsigned last_guest;

static bool occupy(struct wp_guest *guest)
{
	/* Pairs with the release in wp_guest_leave(): the last occupant has finished with it. */
	if (atomic_load_explicit(&guest->occupied, memory_order_relaxed) ||
	    atomic_exchange_explicit(&guest->occupied, true, memory_order_acquire))
		return false;
	wp_tsan_acquire(&guest->occupied);
	return true;
}

static void destroy_guest(wpool *pool, struct wp_guest *guest)
{
	wp_runner_destroy(&guest->runner);
	wp_release_lines(&pool->core.memory, guest, 1, sizeof *guest);
}

/* With the mutex held. The new guest is occupied. */
static struct wp_guest *add_guest(wpool *pool)
{
	struct wp_guests *guests = &pool->guests;
	unsigned number = wp_guest_count(guests), id = pool->worker_count + number;
	unsigned segment = 31 - (unsigned)__builtin_clz(number + 1);
	if (id >= WP_MOST_THIEVES)
		return NULL;
	if (!guests->segments[segment])
		guests->segments[segment] =
			wp_allocate_lines(&pool->core.memory, 1U << segment, sizeof(void *));
	struct wp_guest *guest = guests->segments[segment]
					 ? wp_allocate_lines(&pool->core.memory, 1, sizeof *guest)
					 : NULL;
	if (!guest)
		return NULL;
	if (wp_runner_init(&guest->runner, pool, id, -1) != 0) {
		destroy_guest(pool, guest);
		return NULL;
	}
	atomic_init(&guest->occupied, true);
	wp_trace_add_log(&pool->trace, &guest->runner.trace, &guest->runner.activity, id);
	guests->segments[segment][number + 1 - (1U << segment)] = guest;
	wp_tsan_release(guests);
	/* Pairs with the acquire in wp_guest_count(). */
	atomic_store_explicit(&guests->count, number + 1, memory_order_release);
	last_guest = number;
	return guest;
}

static struct wp_guest *find_guest(wpool *pool)
{
	struct wp_guests *guests = &pool->guests;
	unsigned count = wp_guest_count(guests);
	for (unsigned left = count; left > 0; left--, last_guest++) {
		if (last_guest >= count)
			last_guest = 0;
		if (occupy(wp_guest_at(guests, last_guest)))
			return wp_guest_at(guests, last_guest);
	}
	pthread_mutex_lock(&guests->growing);
	struct wp_guest *guest = add_guest(pool);
	pthread_mutex_unlock(&guests->growing);
	return guest;
}

static int64_t read_clock(const struct wp_guest *guest)
{
	return guest->calls_are_short ? wp_now_roughly() : wp_now();
}

static __attribute__((noinline)) uint64_t new_cpu_time(void)
{
	uint64_t before = cpu_time_before;
	cpu_time_before = (uint64_t)wp_own_cpu_time();
	return cpu_time_before - before;
}

static int64_t begin_timing(struct wp_guest *guest)
{
	if (guest->calls_are_short)
		return wp_now_roughly();
	if (!guest->skips_cpu_time)
		new_cpu_time();
	return wp_now();
}

struct wp_runner *wp_guest_enter(wpool *pool)
{
	struct wp_guest *guest = find_guest(pool);
	if (!guest)
		return NULL;
	guest->runner.outer = wp_this_runner;
	wp_this_runner = &guest->runner;
	if (WP_OBSERVING) {
		guest->entered_at = begin_timing(guest);
		wp_activity_enter_at(&guest->runner.activity, WP_WORKING, guest->entered_at);
	}
	return &guest->runner;
}

/* If the call's start was not read, what the thread did before counts as the call's. */
static __attribute__((noinline)) void count_cpu_time(struct wp_guest *guest, int64_t lasted)
{
	guest->skips_cpu_time = lasted < LONG_CALL;
	if (!guest->skips_cpu_time)
		wp_count(&guest->off_cpu, wp_less((uint64_t)lasted, new_cpu_time()));
}

void wp_guest_leave(struct wp_runner *runner)
{
	struct wp_guest *guest = wp_guest_of(runner);
	if (WP_OBSERVING) {
		int64_t now = read_clock(guest);
		wp_activity_enter_at(&runner->activity, WP_OUTSIDE, now);
		wp_count_most(&runner->activity.longest_run, (uint64_t)(now - guest->entered_at));
		guest->calls_are_short = now - guest->entered_at < SHORT_CALL;
		if (!guest->calls_are_short)
			count_cpu_time(guest, now - guest->entered_at);
	}
	wp_this_runner = runner->outer;
	wp_forks_trim(&runner->forks);
	wp_tsan_release(&guest->occupied);
	/* Pairs with the acquire in occupy(). */
	atomic_store_explicit(&guest->occupied, false, memory_order_release);
}

void wp_guests_destroy(wpool *pool)
{
	struct wp_guests *guests = &pool->guests;
	for (unsigned i = 0; i < wp_guest_count(guests); i++)
		destroy_guest(pool, wp_guest_at(guests, i));
	for (unsigned segment = 0; segment < WP_GUEST_SEGMENTS; segment++)
		wp_release_lines(&pool->core.memory, guests->segments[segment], 1U << segment,
				 sizeof(void *));
}
