/* The machine's kernel: sleeping, waking and the process-wide barrier. */
#include "caches.h"

#include <string.h>

struct sleeper {
	const void *address;
	struct thread *thread;
};

/* Oldest first. */
static struct sleeper sleepers[MOST_THREADS];
static size_t sleeper_count;

/* The length of the chain of wakes that first reached each thread; 0 if none has. */
static unsigned wake_depths[MOST_THREADS];

static struct thread *barrier_queue[MOST_THREADS];
static unsigned barriers_queued, barriers_done;

static void remove_sleeper(size_t index)
{
	memmove(&sleepers[index], &sleepers[index + 1],
		(--sleeper_count - index) * sizeof *sleepers);
}

bool kernel_sleep(const void *address, ticks deadline)
{
	struct thread *self = machine.self;

	machine.counts.sleeps++;
	sleepers[sleeper_count++] = (struct sleeper){address, self};
	thread_suspend(deadline == NEVER ? NEVER : deadline + machine.costs[COST_SLACK], ASLEEP);
	for (size_t i = 0; i < sleeper_count; i++) {
		if (sleepers[i].thread == self) {
			remove_sleeper(i);
			return false;
		}
	}
	return true;
}

static void note_wake_depth(unsigned woken)
{
	if (woken == 0 || wake_depths[woken] > 0)
		return;
	wake_depths[woken] = wake_depths[machine.self->id] + 1;
	if (wake_depths[woken] > machine.counts.wake_depth)
		machine.counts.wake_depth = wake_depths[woken];
}

void kernel_reset_wake_depths(void)
{
	memset(wake_depths, 0, sizeof wake_depths);
}

int kernel_wake(const void *address, int most)
{
	int woken = 0;

	for (size_t i = 0; i < sleeper_count && woken < most;) {
		if (sleepers[i].address != address) {
			i++;
			continue;
		}
		note_wake_depth(sleepers[i].thread->id);
		thread_resume_at(sleepers[i].thread, machine.self->now + machine.costs[COST_WAKE]);
		remove_sleeper(i);
		pay(IN_KERNEL, COST_WAKE_CALL);
		woken++;
	}
	return woken;
}

/* Callers queue on one mutex, and its holder waits until every core that is awake has answered. */
void kernel_barrier(void)
{
	machine.counts.barriers++;
	cache_fence();
	pay(IN_BARRIER, COST_SYSCALL);
	thread_catch_up();
	unsigned turn = barriers_queued++;

	barrier_queue[turn % MOST_THREADS] = machine.self;
	if (turn != barriers_done)
		thread_suspend(NEVER, IN_BARRIER);
	if (machine.awake > 1) {
		machine.interrupts += machine.costs[COST_INTERRUPT];
		machine.self->interrupts_paid = machine.interrupts;
		pay(IN_BARRIER, COST_BARRIER);
		spend(IN_BARRIER, (machine.awake - 1) * machine.costs[COST_BARRIER_CORE]);
		thread_catch_up();
	}
	if (++barriers_done != barriers_queued)
		thread_resume_at(barrier_queue[barriers_done % MOST_THREADS], machine.self->now);
}
