/*
 * Every stand-in: for the calls that seam.h redirects, and for the files of lib/os that meson.build
 * leaves out. One that an earlier commit does not call is harmless there.
 */
#include "machine/caches.h"
#include "seam.h"

#include "os/barrier.h"
#include "os/memory.h"
#include "os/rcu.h"
#include "os/thread.h"

#include <errno.h>
#include <linux/futex.h>

#define SECOND (1000 * MILLISECOND)
/* The coarse clock moves with the kernel's tick, of which Debian has 250 a second. */
#define KERNEL_TICK (4 * MILLISECOND)

/* The C library. */

void *model_memcpy(void *to, const void *from, size_t size)
{
	CHARGE_CALLER();
	cache_access_range(from, size, READ);
	cache_access_range(to, size, WRITE);
	return memmove(to, from, size);
}

void *model_memset(void *to, int byte, size_t size)
{
	CHARGE_CALLER();
	cache_access_range(to, size, WRITE);
	return memset(to, byte, size);
}

void model_pause(void)
{
	CHARGE_CALLER();
	pay(SPINNING, COST_PAUSE);
}

int model_yield(void)
{
	CHARGE_CALLER();
	pay(SPINNING, COST_SYSCALL);
	return 0;
}

int model_advise(void *start, size_t size, int advice)
{
	(void)start, (void)size, (void)advice;
	CHARGE_CALLER();
	pay(IN_KERNEL, COST_SYSCALL);
	return 0;
}

int model_read_clock(clockid_t clock, struct timespec *time)
{
	ticks now = machine.self->now;

	CHARGE_CALLER();
	if (clock == CLOCK_MONOTONIC_COARSE)
		now -= now % KERNEL_TICK;
	spend(SPINNING, machine.costs[COST_CLOCK] / (clock == CLOCK_MONOTONIC_COARSE ? 4 : 1));
	*time = (struct timespec){now / SECOND, now % SECOND / NANOSECOND};
	return 0;
}

static ticks add_time(ticks start, const struct timespec *length)
{
	if (!length || length->tv_sec >= NEVER / SECOND / 2)
		return NEVER;
	return start + length->tv_sec * SECOND + length->tv_nsec * NANOSECOND;
}

static void enter_kernel(void)
{
	cache_fence();
	pay(IN_KERNEL, COST_SYSCALL);
	thread_catch_up();
}

int model_nanosleep(const struct timespec *length, struct timespec *left)
{
	(void)left;
	CHARGE_CALLER();
	enter_kernel();
	kernel_sleep(NULL, add_time(machine.self->now, length));
	return 0;
}

/* Returns 0 or an errno value. */
static int futex_wait(const unsigned *word, unsigned value, ticks deadline)
{
	enter_kernel();
	cache_access(word, ATOMIC_READ);
	/* Nobody may run between the comparison and the sleep. */
	thread_catch_up();
	if (*word != value)
		return EAGAIN;
	return kernel_sleep(word, deadline) ? 0 : ETIMEDOUT;
}

static int futex_wake(const void *word, int most)
{
	enter_kernel();
	return kernel_wake(word, most);
}

long model_futex(const void *word, int operation, unsigned value, const struct timespec *timeout)
{
	int command = operation & FUTEX_CMD_MASK;

	CHARGE_CALLER();
	if (command == FUTEX_WAKE)
		return futex_wake(word, (int)value);
	if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
		machine_fail("futex operation %d has no stand-in", command);
	errno = futex_wait(word, value,
			   add_time(command == FUTEX_WAIT ? machine.self->now : 0, timeout));
	return errno ? -1 : 0;
}

/* A mutex is a futex in its first word, and does not spin, as in glibc. */
enum {
	UNLOCKED,
	LOCKED,
	CONTENDED
};

static unsigned exchange(unsigned *word, unsigned value)
{
	cache_access(word, LOCKED_WRITE);
	unsigned old = *word;

	*word = value;
	return old;
}

static bool try_to_lock(unsigned *word)
{
	cache_access(word, LOCKED_WRITE);
	if (*word != UNLOCKED)
		return false;
	*word = LOCKED;
	return true;
}

int model_mutex_trylock(pthread_mutex_t *mutex)
{
	CHARGE_CALLER();
	return try_to_lock((unsigned *)mutex) ? 0 : EBUSY;
}

int model_mutex_lock(pthread_mutex_t *mutex)
{
	unsigned *word = (unsigned *)mutex;

	CHARGE_CALLER();
	if (!try_to_lock(word))
		while (exchange(word, CONTENDED) != UNLOCKED)
			futex_wait(word, CONTENDED, NEVER);
	return 0;
}

int model_mutex_unlock(pthread_mutex_t *mutex)
{
	CHARGE_CALLER();
	if (exchange((unsigned *)mutex, UNLOCKED) == CONTENDED)
		futex_wake(mutex, 1);
	return 0;
}

int model_join(pthread_t thread, void **result)
{
	(void)result;
	CHARGE_CALLER();
	thread_join((const struct thread *)thread);
	return 0;
}

/* os/barrier.h */

bool wp_process_barrier_enable(void)
{
	return true;
}

bool wp_process_barrier(void)
{
	CHARGE_CALLER();
	kernel_barrier();
	return true;
}

/* os/thread.h */

int wp_thread_start(pthread_t *thread, size_t stack_size, void *(*body)(void *), void *arg)
{
	(void)stack_size;
	*thread = (pthread_t)thread_start(body, arg);
	return 0;
}

void wp_thread_unblock_faults(void)
{
}

void wp_thread_name(const char *name)
{
	(void)name;
}

/* No workload pins. */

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

struct wp_scheduling; /* which an earlier commit lacks */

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

unsigned wp_cpus_usable(void)
{
	return machine.cores;
}

/* os/memory.h */

void *wp_allocate(const struct wp_memory *memory, size_t size)
{
	bool fresh;

	(void)memory;
	CHARGE_CALLER();
	return memory_allocate(size, &fresh);
}

void wp_release(const struct wp_memory *memory, void *block, size_t size)
{
	(void)memory;
	CHARGE_CALLER();
	memory_release(block, size);
}

void *wp_allocate_lines(const struct wp_memory *memory, size_t count, size_t size)
{
	bool fresh;

	(void)memory;
	CHARGE_CALLER();
	void *block = memory_allocate(count * size, &fresh);

	cache_access_range(block, count * size, WRITE);
	return fresh ? block : memset(block, 0, count * size);
}

void wp_release_lines(const struct wp_memory *memory, void *block, size_t count, size_t size)
{
	(void)memory;
	CHARGE_CALLER();
	memory_release(block, count * size);
}

/* os/rcu.h. A grace period waits for the older readers. */

static struct reader {
	unsigned depth, sections_ended;
} readers[MOST_THREADS];

bool wp_rcu_usable(void)
{
	return true;
}

bool wp_rcu_read_lock(void)
{
	CHARGE_CALLER();
	pay(EXECUTING, COST_LOCKED);
	readers[machine.self->id].depth++;
	return true;
}

void wp_rcu_read_unlock(void)
{
	struct reader *reader = &readers[machine.self->id];

	CHARGE_CALLER();
	pay(EXECUTING, COST_LOCKED);
	reader->sections_ended += --reader->depth == 0;
}

bool wp_rcu_synchronize(void)
{
	CHARGE_CALLER();
	cache_fence();
	for (const struct reader *reader = readers; reader < readers + MOST_THREADS; reader++) {
		for (unsigned ended = reader->sections_ended;
		     reader->depth > 0 && reader->sections_ended == ended; thread_catch_up())
			spend(SPINNING, MICROSECOND);
	}
	cache_fence();
	return true;
}
