/* A helper's side of a crew: it comes to a seat, visits jobs, lingers between them, and goes. */
#include "pool/seat.h"

#include "os/spin.h"
#include "pool/join.h"
#include "pool/pool.h"
#include "pool/share.h"
#include "pool/submit.h"
#include "pool/traced.h"

/* A helper lingers for this many times wp_crew_lasting_time(). Other tasks may wait that long. */
enum {
	LINGERING = 2
};

/*
 * Help costs a loop several cache misses, and a loop this short is over sooner without it. Now and
 * then a helper holds back for this long, and the job's delay, to see whether the loops are such.
 * While they are, it looks only at intervals, because each look costs the caller a cache miss too.
 */
#define TINY_LOOP 700 /* ns */
#define TIME_BETWEEN_TINY_LOOPS (3 * WP_MICROSECOND)
#define TIME_BETWEEN_TRIALS (200 * WP_MICROSECOND)

struct helper {
	struct wp_visit visit;
	struct wp_seat *seat;
	enum wp_visit_end end; /* of its last visit */
	/*
	 * An offer word that asks nothing more of it: it is done with that job, the job was closed
	 * when it tried to enter, or another worker took the seat in that job.
	 */
	uint64_t settled;
	bool lingers;     /* the pool has a CPU for each worker */
	bool may_be_tiny; /* the next job may end within TINY_LOOP, so it waits to see */
	int64_t tried_at; /* when it last set that flag on trial */
};

static uintptr_t call_job(wpool_cursor *at, uintptr_t arg)
{
	struct wp_visit *visit = (struct wp_visit *)arg;
	return visit->crew->job.help(at, visit, visit->crew->job.arg);
}

/* Reports that many as finished at a seat, and the seat to its parent if they were its last. */
static void report_finished(struct wp_crew *crew, unsigned seat, unsigned count)
{
	/* Pairs with itself: the last to finish passes on what all of the subtree wrote. */
	for (; seat != 0; seat = crew->seats[seat].parent, count = 1)
		if (atomic_fetch_sub_explicit(&crew->seats[seat].unfinished, count,
					      memory_order_acq_rel) > count)
			return;
	wp_crew_leave(crew, count);
}

static void visit_job(struct helper *self, enum wp_visit_kind kind, uint64_t number)
{
	struct wp_visit *visit = &self->visit;
	struct wp_crew *crew = visit->crew;
	struct wp_worker *worker = visit->helper;
	struct wp_seat *seat = self->seat;
	wp_tsan_acquire(&crew->job);
	/* The caller has just written this, so let its cache misses overlap with ours. */
	__builtin_prefetch(crew->job.arg);
	visit->kind = kind;
	visit->seats.end = kind <= WP_CAME_LATE ? seat->end : visit->seats.first + 1;
	if (kind == WP_CAME_LATE)
		seat->parent = 0;
	if (!crew->job.needs_free_workers)
		wp_worker_mark_busy(worker);
	struct wp_frame frame = crew->frame;
	if (frame.stolen) {
		wp_runner_become_eager(&worker->runner);
		/* Pairs with the acquire in crew.c's likely_thief(). */
		atomic_store_explicit(&seat->thief, wp_runner_mark(&worker->runner),
				      memory_order_release);
	}
	self->end = (enum wp_visit_end)(
		wp_trace_is_on(&worker->runner.trace)
			? wp_runner_call_traced(&worker->runner, &frame, crew->job.label, call_job,
						(uintptr_t)visit)
			: wp_runner_call(&worker->runner, &frame, call_job, (uintptr_t)visit));
	if (frame.stolen)
		atomic_store_explicit(&seat->thief, 0, memory_order_relaxed);
	self->settled = self->end == WP_JOB_MAY_GO_ON ? 0 : wp_seat_offer(number, WP_SEAT_TAKEN);

	wp_tsan_release(&crew->inside);
	/* It is marked free before the job can end, so that a team which follows counts on it. */
	if (self->end == WP_CALLED_AWAY)
		wp_crew_tell_caller(crew);
	else if (self->end != WP_GAVE_SEAT_UP)
		wp_worker_mark_free(worker);
	if (visit->has_offered)
		report_finished(crew, visit->seats.first, 1 + wp_crew_withdraw(visit));
	else
		report_finished(crew, kind == WP_OFFERED ? seat->parent : 0, 1);
}

/* Relaxed: this only decides when to try for an offer. */
static bool outlasts_delay(struct helper *self, uint64_t offer)
{
	unsigned delay = atomic_load_explicit(&self->seat->delay, memory_order_relaxed);
	if (delay == 0 || !self->lingers || !self->may_be_tiny)
		return true;
	wp_pause_for(delay + TINY_LOOP);
	self->may_be_tiny = atomic_load_explicit(&self->seat->offer, memory_order_relaxed) != offer;
	if (self->may_be_tiny)
		wp_pause_for(TIME_BETWEEN_TINY_LOOPS);
	return !self->may_be_tiny;
}

static void take_offer(struct helper *self, uint64_t offer)
{
	uint64_t number = offer / WP_SEAT_STATES;
	if (offer % WP_SEAT_STATES == WP_SEAT_OPEN_IF_FREE &&
	    !wp_worker_is_free(self->visit.helper)) {
		self->end = WP_GAVE_SEAT_UP;
		return;
	}
	if (!outlasts_delay(self, offer))
		return;
	wp_racy_point(WP_BEFORE_TAKING_SEAT);
	/* [take offer] Pairs with the releases of an offer and of a call, in crew.c. */
	if (atomic_compare_exchange_strong_explicit(&self->seat->offer, &offer,
						    wp_seat_offer(number, WP_SEAT_TAKEN),
						    memory_order_acquire, memory_order_relaxed))
		visit_job(self, WP_OFFERED, number);
}

static bool is_open(uint64_t inside, uint64_t number)
{
	return inside / WP_INSIDE_NUMBER == number && inside & (WP_INSIDE_COUNT | WP_INSIDE_NEWS);
}

/*
 * Whoever enters keeps the job open, so helpers that looked for work from inside would make it last
 * until all had come and gone. Relaxed: this only decides whether to enter.
 */
static bool sees_work(const struct helper *self, uint64_t offer)
{
	const struct wp_seat *seat = self->visit.crew->seats;
	unsigned left = wp_seats_for(wp_network_active(self->visit.helper->handle.network));
	for (; left > 0 && atomic_load_explicit(&self->seat->offer, memory_order_relaxed) == offer;
	     left--, seat++)
		if (atomic_load_explicit(&seat->work, memory_order_relaxed))
			return true;
	return false;
}

static void enter_job(struct helper *self, uint64_t offer)
{
	_Atomic uint64_t *word = &self->visit.crew->inside;
	uint64_t number = offer / WP_SEAT_STATES;
	uint64_t inside = atomic_load_explicit(word, memory_order_relaxed);
	enum wp_seat_state state = offer % WP_SEAT_STATES;
	self->settled = offer;
	if (state != WP_SEAT_CALLED && is_open(inside, number) && !sees_work(self, offer))
		return;
	do {
		if (!is_open(inside, number))
			return;
		wp_racy_point(WP_BEFORE_ENTERING_JOB);
		/* [enter job] Pairs with the release in wp_crew_begin(). */
	} while (!atomic_compare_exchange_weak_explicit(
		word, &inside, inside + 1, memory_order_acquire, memory_order_relaxed));
	/* Relaxed: no other thread writes it before this helper has left the job. */
	if (state != WP_SEAT_TAKEN)
		atomic_store_explicit(&self->seat->offer, wp_seat_offer(number, WP_SEAT_TAKEN),
				      memory_order_relaxed);
	visit_job(self,
		  state == WP_SEAT_TAKEN    ? WP_CAME_BACK
		  : state == WP_SEAT_CALLED ? WP_CALLED
					    : WP_CAME_LATE,
		  number);
}

static uint64_t read_offer(const struct helper *self)
{
	/* As [take offer], for a helper that enters. */
	return atomic_load_explicit(&self->seat->offer, memory_order_acquire);
}

/* Returns false if there may be a job for this seat, which the worker then still holds. */
static bool vacate(struct helper *self)
{
	_Atomic bool *has_helper = &self->seat->has_helper;
	wp_racy_point(WP_BEFORE_LEAVING_SEAT);
	/* Pairs with the acquires of whoever sets it again, and may then post the invitation. */
	atomic_store_explicit(has_helper, false, memory_order_release);
	/* [vacate] Pairs with [offer]: we see the offer, or its maker sees that it must invite. */
	wp_full_fence();
	return read_offer(self) == self->settled ||
	       atomic_exchange_explicit(has_helper, true, memory_order_acquire);
}

/* Waits until the offer word is one to act on, and returns it. Returns `settled` if none comes. */
static uint64_t linger(struct helper *self)
{
	struct wp_worker *worker = self->visit.helper;
	int64_t lasting = wp_crew_lasting_time(wp_network_active(worker->handle.network));
	bool spins = self->lingers && wp_worker_is_free(worker);
	for (struct wp_spin spin = {0};;) {
		uint64_t seen = read_offer(self);
		enum wp_seat_state state = seen % WP_SEAT_STATES;
		if (seen != self->settled && state != WP_SEAT_TAKEN && state != WP_SEAT_WITHDRAWN)
			return seen;
		/* Entering writes the caller's word, so it is only for a job that has lasted. */
		int64_t limit = seen == self->settled ? LINGERING * lasting : lasting;
		if (!spins || !wp_spin_once(&spin) || spin.now - spin.began >= limit)
			return seen;
	}
}

static bool is_wanted_elsewhere(struct helper *self, int64_t now)
{
	if (now - self->tried_at >= TIME_BETWEEN_TRIALS) {
		self->tried_at = now;
		self->may_be_tiny = true;
	}
	return wp_stint_is_over(self->visit.helper, &self->visit.stint, UINT_MAX) ||
	       wp_stint_neglects_others(self->visit.helper, &self->visit.stint, now);
}

static void remember_seat(struct wp_left_seats *left, struct wp_seat *seat, uint64_t offer)
{
	/* If the list is full, this loop goes on without the worker. */
	if (left->count == sizeof left->each / sizeof *left->each)
		return;
	left->each[left->count].seat = seat;
	left->each[left->count++].offer = offer;
}

/* Takes a seat off the list, and holds it again. NULL if it has had another job meanwhile. */
static struct wp_seat *resume_seat(struct wp_left_seats *left, unsigned index)
{
	struct wp_seat *seat = left->each[index].seat;
	uint64_t offer = left->each[index].offer;
	for (left->count--; index < left->count; index++)
		left->each[index] = left->each[index + 1];
	/* The acquire is as in vacate(). */
	if (atomic_load_explicit(&seat->offer, memory_order_relaxed) != offer ||
	    atomic_exchange_explicit(&seat->has_helper, true, memory_order_acquire))
		return NULL;
	left->resumed = offer;
	return seat;
}

bool wp_seat_take_back(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_seat *seat = NULL;
	while (!seat && worker->left_seats.count > 0)
		seat = resume_seat(&worker->left_seats, 0);
	if (seat)
		*task = seat->invitation.task;
	return seat != NULL;
}

static void pass_seat_on(struct wp_worker *worker, struct wp_seat *seat)
{
	wpool *pool = worker->runner.pool;
	wp_notify_anyone(pool, wp_invite(pool, worker, WP_SEATS, &seat->invitation));
}

/* A worker that took a second seat in one job would keep another worker out of it. */
static struct wp_seat *choose_seat(struct wp_worker *worker, struct wp_seat *invited)
{
	struct wp_left_seats *left = &worker->left_seats;
	for (unsigned i = 0; i < left->count && !left->resumed; i++) {
		uint64_t offer = atomic_load_explicit(&invited->offer, memory_order_relaxed);
		if (left->each[i].seat->crew != invited->crew ||
		    left->each[i].offer / WP_SEAT_STATES != offer / WP_SEAT_STATES)
			continue;
		struct wp_seat *own = resume_seat(left, i);
		if (!own)
			break;
		pass_seat_on(worker, invited);
		return own;
	}
	return invited;
}

static void go_to_other_work(struct helper *self)
{
	struct wp_worker *worker = self->visit.helper;
	wp_worker_mark_busy(worker);
	wp_stint_end(worker);
	uint64_t offer = read_offer(self);
	if (offer % WP_SEAT_STATES == WP_SEAT_TAKEN &&
	    (self->end == WP_CALLED_AWAY || offer != self->settled))
		remember_seat(&worker->left_seats, self->seat, self->settled = offer);
	if (!vacate(self))
		pass_seat_on(worker, self->seat);
}

int wp_seat_help(wpool_context *context, void *arg)
{
	struct wp_worker *worker = wp_worker_of(context);
	struct wp_seat *seat = choose_seat(worker, arg);
	int64_t now = wp_now();
	struct helper self = {.visit = {.crew = seat->crew,
					.seats.first = (unsigned)(seat - seat->crew->seats),
					.helper = worker,
					.stint = wp_stint_at(now)},
			      .seat = seat,
			      .lingers = !wp_pool_is_crowded(worker->runner.pool),
			      .may_be_tiny = true,
			      .tried_at = now};
	wp_worker_leave_group(worker);
	uint64_t offer = read_offer(&self);
	if (offer % WP_SEAT_STATES == WP_SEAT_TAKEN && offer != worker->left_seats.resumed)
		self.settled = offer;
	worker->left_seats.resumed = 0;
	for (;; offer = linger(&self)) {
		enum wp_seat_state state = offer % WP_SEAT_STATES;
		if (offer == self.settled) {
			if (vacate(&self))
				return 0;
			/* Another worker may have come and gone while the seat was vacant. */
			offer = read_offer(&self);
			self.settled =
				offer % WP_SEAT_STATES == WP_SEAT_TAKEN ? offer : self.settled;
		} else if (state == WP_SEAT_OPEN || state == WP_SEAT_OPEN_IF_FREE) {
			take_offer(&self, offer);
		} else {
			enter_job(&self, offer);
		}
		if (self.end >= WP_CALLED_AWAY || is_wanted_elsewhere(&self, wp_now()))
			break;
	}
	go_to_other_work(&self);
	return 0;
}
