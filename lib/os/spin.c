#include "os/spin.h"

#include "os/event.h"
#include "os/thread.h"

#include <sched.h>

/* Most replies from another CPU come sooner, and a yield would delay them. */
#define FIRST_YIELD (2 * WP_MICROSECOND)
/* A yield that lasts this long has let another thread run. */
#define SWITCHED WP_MICROSECOND
/*
 * One that lasts this long gave a whole time slice away, where a sleeper would have been woken at
 * once. For a multiple of that time, the thread sleeps where it would have yielded.
 */
#define LOST_TIME_SLICE (500 * WP_MICROSECOND)
#define LONGEST_WITHOUT_YIELDS (200 * WP_MILLISECOND)
enum {
	TIME_SLICES_WITHOUT_YIELDS = 32
};

/* Whether this thread's last spin ended in a yield to another thread, as the next one then will. */
static WP_THREAD_LOCAL bool shares_cpu;
static WP_THREAD_LOCAL int64_t no_yields_until;

static void yield(struct wp_spin *spin)
{
	int64_t before = spin->now;
	sched_yield();
	spin->now = wp_now();
	int64_t lasted = spin->now - before, rest = lasted * TIME_SLICES_WITHOUT_YIELDS;
	shares_cpu = lasted > SWITCHED;
	if (lasted > LOST_TIME_SLICE)
		no_yields_until =
			spin->now + (rest < LONGEST_WITHOUT_YIELDS ? rest : LONGEST_WITHOUT_YIELDS);
	/* Ever more seldom, as each further one is less likely to help. */
	spin->yields_at = spin->now + FIRST_YIELD + 2 * (spin->now - spin->began);
}

bool wp_spin_once(struct wp_spin *spin)
{
	wp_relax();
	spin->now = wp_now();
	if (spin->began == 0) {
		spin->began = spin->now;
		spin->yields_at = shares_cpu ? spin->now : spin->now + FIRST_YIELD;
	}
	shares_cpu = false;
	if (spin->now - spin->began >= WP_SPIN_TIME)
		return false;
	if (spin->now < spin->yields_at)
		return true;
	if (spin->now < no_yields_until)
		return false;
	yield(spin);
	return true;
}

bool wp_spin_while(struct wp_spin *spin, const uint32_t *word, uint32_t value)
{
	int64_t until = spin->now + (spin->now - spin->began) / 8;
	do {
		if (!wp_spin_once(spin))
			return false;
		/* Relaxed: the caller reads the word again. */
	} while (spin->now < until && (!word || __atomic_load_n(word, __ATOMIC_RELAXED) == value));
	return true;
}

void wp_nap(int64_t time)
{
	_Atomic uint32_t never_woken = 0;
	wp_word_wait(&never_woken, 0, wp_now() + time);
}
