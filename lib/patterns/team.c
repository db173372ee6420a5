/*
 * Teams. The caller offers its crew the job, and each free worker that comes takes a rank from the
 * *roll*. The caller closes the roll once the team is whole, or once it has seen each worker busy
 * or on the roll. Only then does the size exist, and the members start.
 */
#include "patterns/traced.h"
#include "pool/crew.h"
#include "pool/pool.h"
#include "util/invariant.h"

#include <workpool/team.h>

#define ROLL_IS_CLOSED (1U << 31)
/* A free worker that has not come after this long is woken by name. */
#define PATIENCE WP_MILLISECOND

/* Members that run in step arrive within a few pauses, and reading the clock would delay them. */
enum {
	PAUSES_BEFORE_WAITING = 64
};

/* In a larger team, members arrive at a barrier in a tree, this many at each node. */
#ifndef WP_ARRIVALS_A_NODE
#define WP_ARRIVALS_A_NODE 4
#endif

struct team {
	alignas(WP_CACHE_LINE) _Atomic unsigned roll; /* how many ranks are taken, and a flag */
	_Atomic unsigned size;                        /* 0 until the roll is closed */
	unsigned most;
	struct wp_crew *crew; /* the `work` of seat i counts the arrivals at node i */
	void (*fn)(wpool_member *member, void *arg);
	void *arg;
	struct wp_traced_team *traced; /* or NULL */

	alignas(WP_CACHE_LINE) _Atomic uint64_t arrivals; /* at all its barriers so far */
};

struct member {
	wpool_member shown;
	struct team *team;
	struct wp_runner *runner;
	uint64_t arrivals_due; /* those that end its latest barrier */
	const struct wp_worker *awaited;
	struct wp_traced_member *traced; /* or NULL */
};

static void run_member(struct member *self)
{
	struct team *team = self->team;
	if (wp_unlikely(team->traced != NULL))
		wp_member_run_traced(team->traced, self->runner, &self->shown, &self->traced);
	else
		team->fn(&self->shown, team->arg);
}

static wp_always_inline bool await_team(struct member *self, const void *key, int64_t patience,
					bool (*is_over)(void *self))
{
	int pauses = wp_pool_is_crowded(self->runner->pool) ? 0 : PAUSES_BEFORE_WAITING;
	for (; !is_over(self); wp_relax())
		if (pauses-- == 0)
			return wp_runner_wait(self->runner,
					      &(struct wp_wait){.key = key,
								.deadline = wp_deadline(patience),
								.is_over = is_over,
								.arg = self});
	return true;
}

static void wake_team(const struct member *self, const void *key)
{
	wp_wake(wp_pool_waits(self->runner->pool), key, WP_EVERY_WAITER);
}

static bool all_have_arrived(void *arg)
{
	const struct member *self = arg;
	/* Pairs with [arrive]: we see what each member wrote before the barrier. */
	return atomic_load_explicit(&self->team->arrivals, memory_order_acquire) >=
	       self->arrivals_due;
}

/* Returns how many members the caller arrives for at the top. Only a node's last goes up. */
static unsigned climb_tree(const struct member *self)
{
	unsigned size = self->shown.size, place = self->shown.rank, members = 1, first_node = 0;
	for (unsigned span = WP_ARRIVALS_A_NODE; span < size; span *= WP_ARRIVALS_A_NODE) {
		place /= WP_ARRIVALS_A_NODE;
		_Atomic uint64_t *node = &self->team->crew->seats[first_node + place].work;
		unsigned due = size - place * span < span ? size - place * span : span;
		/* As [arrive]. */
		if (atomic_fetch_add_explicit(node, members, memory_order_acq_rel) + members < due)
			return 0;
		/* Relaxed: nobody comes here again before this barrier has ended. */
		atomic_store_explicit(node, 0, memory_order_relaxed);
		members = due;
		first_node += (size + span - 1) / span;
	}
	return members;
}

void wpool_team_barrier(wpool_member *member)
{
	struct member *self = (struct member *)member;
	_Atomic uint64_t *arrivals = &self->team->arrivals;
	if (member->size == 1)
		return;
	if (wp_unlikely(self->traced != NULL)) {
		wp_member_wait_traced(member, &self->traced);
		return;
	}
	self->arrivals_due += member->size;
	/* For ThreadSanitizer. Barriers alternate, or a member that is one ahead would hide races.
	 */
	char *token = (char *)arrivals + self->arrivals_due / member->size % 2;
	wp_tsan_release(token);
	unsigned members = climb_tree(self);
	/* [arrive] Pairs with itself, and with the acquire in all_have_arrived(). */
	if (members > 0 &&
	    atomic_fetch_add_explicit(arrivals, members, memory_order_acq_rel) + members ==
		    self->arrivals_due)
		wake_team(self, arrivals);
	else
		await_team(self, arrivals, WPOOL_FOREVER, all_have_arrived);
	wp_tsan_acquire(token);
}

static bool has_size(void *arg)
{
	struct member *self = arg;
	/* Relaxed: the job itself came with the offer. */
	self->shown.size = atomic_load_explicit(&self->team->size, memory_order_relaxed);
	return self->shown.size > 0;
}

static enum wp_visit_end join_team(wpool_cursor *at, struct wp_visit *visit, void *arg)
{
	struct team *team = arg;
	struct member self = {.team = team, .runner = wp_runner_at(at)};
	/* Relaxed: it only deals ranks, and the release in marking the worker busy follows. */
	self.shown.rank = atomic_fetch_add_explicit(&team->roll, 1, memory_order_relaxed);
	if (self.shown.rank & ROLL_IS_CLOSED)
		return WP_JOB_IS_DONE;
	wp_assert(visit->kind == WP_OFFERED && self.shown.rank < team->most);
	wp_worker_mark_busy(visit->helper);
	wake_team(&self, &team->roll);
	wp_crew_offer(self.runner, visit);
	await_team(&self, &team->size, WPOOL_FOREVER, has_size);
	run_member(&self);
	return WP_JOB_IS_DONE;
}

static bool is_whole(const struct team *team)
{
	return atomic_load_explicit(&team->roll, memory_order_relaxed) == team->most;
}

static bool need_not_wait(void *arg)
{
	const struct member *self = arg;
	return is_whole(self->team) || !wp_worker_takes_any_work(self->awaited) ||
	       !wp_worker_is_free(self->awaited);
}

static void call_roll(struct member *self)
{
	wpool *pool = self->runner->pool;
	struct wp_runner *other;
	for (unsigned cursor = 0; !is_whole(self->team) &&
				  (other = wp_pool_next_runner(pool, &cursor)) &&
				  other->index >= 0;) {
		self->awaited = wp_worker_of_runner(other);
		/* A worker that finds other work does not wake us, so we look again after a while.
		 */
		while (other != self->runner &&
		       !await_team(self, &self->team->roll, PATIENCE, need_not_wait))
			wp_sleep_wake(&pool->sleep, other->id);
	}
}

static uintptr_t lead_team(wpool_cursor *at, uintptr_t arg)
{
	struct team *team = (struct team *)arg;
	struct member self = {.shown.size = 1, .team = team, .runner = wp_runner_at(at)};
	unsigned most = wp_runner_is_alone(self.runner)
				? 1
				: wp_seats_for(wpool_workers(self.runner->pool));
	team->most = team->most == 0 || team->most > most ? most : team->most;
	struct wp_job job = {
		.help = join_team, .arg = team, .label = "team", .needs_free_workers = true};
	struct wp_visit visit;
	bool has_crew = team->most > 1 && wp_crew_begin(self.runner, &job, team->most, &visit);
	if (has_crew) {
		team->crew = visit.crew;
		wp_crew_offer(self.runner, &visit);
		call_roll(&self);
		self.shown.size = atomic_fetch_add_explicit(&team->roll, ROLL_IS_CLOSED,
							    memory_order_relaxed);
		atomic_store_explicit(&team->size, self.shown.size, memory_order_relaxed);
		wake_team(&self, &team->size);
	}
	unsigned size = self.shown.size;
	run_member(&self);
	if (has_crew) {
		while (!wp_crew_await(&visit, WP_JOB_IS_DONE))
			continue;
		wp_crew_end(&visit);
	}
	return size;
}

static uintptr_t lead_traced_team(wpool_cursor *at, uintptr_t arg)
{
	struct team *team = (struct team *)arg;
	struct wp_traced_team traced = {.fn = team->fn, .arg = team->arg};
	if (!wp_slice_is_running(&wp_runner_at(at)->trace))
		return lead_team(at, arg);
	wp_team_trace_begin(team->traced = &traced, wp_runner_at(at), team->most);
	uintptr_t size = lead_team(at, arg);
	wp_team_trace_end(&traced, (unsigned)size);
	team->traced = NULL;
	return size;
}

unsigned wpool_team(wpool *pool, unsigned most, void (*fn)(wpool_member *member, void *arg),
		    void *arg)
{
	struct team team = {.roll = 1, .most = most, .fn = fn, .arg = arg};
	struct wp_entry entry = {.fn = pool && wp_pool_is_traced(pool) ? lead_traced_team
								       : lead_team,
				 .value = (uintptr_t)&team,
				 .label = "team",
				 .ignores_cancel = true};
	if (wp_pool_check(pool) != 0 || wp_enter(pool, wp_runner_in(pool), &entry) != 0)
		wp_enter_alone(pool, &entry);
	return (unsigned)entry.value;
}
