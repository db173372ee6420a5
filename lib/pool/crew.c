/* The side of a crew that recruits: beginning a job, offering it, and waiting for its end. */
#include "pool/seat.h"

#include "os/spin.h"
#include "pool/join.h"
#include "pool/pool.h"
#include "pool/share.h"
#include "pool/submit.h"
#include "util/invariant.h"

/* A short job's helpers end within a few pauses, and looking for their forks would slow that. */
enum {
	PAUSES_BEFORE_HELPING = 64
};

static size_t crew_size(const wpool *pool)
{
	return sizeof(struct wp_crew) +
	       wp_seats_for(pool->network.first_spare) * sizeof(struct wp_seat);
}

static struct wp_crew *next_crew(struct wp_runner *runner)
{
	struct wp_crew **next = runner->crew ? &runner->crew->inner : &runner->first_crew;
	if (wp_unlikely(!*next) &&
	    (*next = wp_allocate_lines(&runner->pool->core.memory, 1, crew_size(runner->pool)))) {
		(*next)->outer = runner->crew;
		(*next)->caller = runner;
		wp_count(&runner->activity.crews, 1);
	}
	return *next;
}

void wp_crews_destroy(struct wp_runner *runner)
{
	for (struct wp_crew *inner, *crew = runner->first_crew; crew; crew = inner) {
		inner = crew->inner;
		wp_release_lines(&runner->pool->core.memory, crew, 1, crew_size(runner->pool));
	}
}

/* A write would take these lines from every helper, and one loop is often just like the last. */
static void describe_job(struct wp_crew *crew, const struct wp_job *job)
{
	struct wp_job *last = &crew->job;
	if (last->help != job->help || last->arg != job->arg || last->delay != job->delay)
		*last = *job;
	struct wp_frame *parent = wp_forks_frame(&crew->caller->forks), *frame = &crew->frame;
	const wpool_cursor *stolen = job->shares_forks ? &crew->news : NULL;
	if (frame->parent == parent && frame->level == parent->level + 1 &&
	    frame->stolen == stolen && frame->group == parent->group &&
	    frame->fp_mode == parent->fp_mode)
		return;
	*frame = wp_runner_new_frame(crew->caller, parent->group, parent->fp_mode);
	frame->stolen = stolen;
	frame->joiner = &crew->caller->forks;
}

bool wp_crew_begin(struct wp_runner *runner, const struct wp_job *job, unsigned seats,
		   struct wp_visit *visit)
{
	wp_assert(seats <= WP_MOST_SEATS && seats <= runner->pool->network.first_spare);
	struct wp_crew *crew = next_crew(runner);
	if (!crew)
		return false;
	runner->crew = crew;
	describe_job(crew, job);
	wp_tsan_release(&crew->job);
	/* Pairs with [enter job] in seat.c: a helper that enters sees the job. */
	atomic_store_explicit(&crew->inside, ++crew->number * WP_INSIDE_NUMBER + 1,
			      memory_order_release);
	*visit = (struct wp_visit){.crew = crew, .seats = {0, seats}};
	return true;
}

void wp_crew_end(struct wp_visit *visit)
{
	wp_tsan_acquire(&visit->crew->inside);
	visit->crew->caller->crew = visit->crew->outer;
}

/* Only for a participant, which keeps the job open. Relaxed: it has seen the job begin. */
static uint64_t job_number(struct wp_crew *crew, unsigned seat)
{
	if (seat == 0)
		return crew->number;
	return atomic_load_explicit(&crew->seats[seat].offer, memory_order_relaxed) /
	       WP_SEAT_STATES;
}

/* After [offer]. Returns whether it posted an invitation, and then stores where. */
static bool invite_if_vacant(struct wp_runner *runner, struct wp_crew *crew, struct wp_seat *seat,
			     unsigned *hint)
{
	/* Pairs with the release in seat.c's vacate(): the last helper is done with the invitation.
	 */
	if (atomic_load_explicit(&seat->has_helper, memory_order_relaxed) ||
	    atomic_exchange_explicit(&seat->has_helper, true, memory_order_acquire))
		return false;
	if (!seat->crew) {
		seat->crew = crew;
		seat->invitation.task = wp_task_make(wp_seat_help, seat, WP_INTERNAL);
	}
	*hint = wp_invite(runner->pool, wp_worker_of_runner(runner), WP_SEATS, &seat->invitation);
	wp_notify_anyone(runner->pool, *hint);
	return true;
}

void wp_crew_offer(struct wp_runner *runner, struct wp_visit *visit)
{
	struct wp_crew *crew = visit->crew;
	struct wp_seats children[WP_CREW_FANOUT];
	unsigned self = visit->seats.first, count = wp_seats_split(visit->seats, children);
	if (count == 0)
		return;
	uint64_t number = job_number(crew, self);
	visit->has_offered = true;
	/* Plain stores, as no helper can change these counts before it has an offer. The release is
	 * as in wp_crew_begin(). */
	if (self == 0)
		atomic_store_explicit(&crew->inside, number * WP_INSIDE_NUMBER + 1 + count,
				      memory_order_release);
	else
		atomic_store_explicit(&crew->seats[self].unfinished, 1 + count,
				      memory_order_relaxed);
	wp_tsan_release(&crew->job);
	for (unsigned i = 0; i < count; i++) {
		struct wp_seat *seat = &crew->seats[children[i].first];
		seat->parent = self;
		seat->end = children[i].end;
		atomic_store_explicit(&seat->delay, self == 0 ? crew->job.delay : 0,
				      memory_order_relaxed);
		/* Pairs with [take offer] in seat.c: the helper sees the job, and its share of the
		 * work.
		 */
		atomic_store_explicit(&seat->offer,
				      wp_seat_offer(number, crew->job.needs_free_workers
								    ? WP_SEAT_OPEN_IF_FREE
								    : WP_SEAT_OPEN),
				      memory_order_release);
	}
	/* [offer] Pairs with [vacate]: the helper sees the offer, or we see that we must invite. */
	wp_full_fence();
	int invited = 0;
	unsigned hint = WP_NO_HINT;
	for (unsigned i = 0; i < count; i++)
		invited += invite_if_vacant(runner, crew, &crew->seats[children[i].first], &hint);
	if (invited > 1)
		wp_runner_wake_helpers(runner, invited, self == 0, hint);
}

void wp_crew_call(struct wp_runner *runner, struct wp_crew *crew, unsigned seat)
{
	/* Relaxed: we are inside, so the number stands. */
	uint64_t number =
		atomic_load_explicit(&crew->inside, memory_order_relaxed) / WP_INSIDE_NUMBER;
	/* Pairs with [take offer] in seat.c. */
	atomic_store_explicit(&crew->seats[seat].offer, wp_seat_offer(number, WP_SEAT_CALLED),
			      memory_order_release);
	wp_full_fence(); /* [offer] */
	invite_if_vacant(runner, crew, &crew->seats[seat], &(unsigned){0});
}

unsigned wp_crew_withdraw(struct wp_visit *visit)
{
	struct wp_seats children[WP_CREW_FANOUT];
	unsigned count = visit->has_offered ? wp_seats_split(visit->seats, children) : 0,
		 withdrawn = 0;
	visit->has_offered = false;
	for (unsigned i = 0; i < count; i++) {
		_Atomic uint64_t *offer = &visit->crew->seats[children[i].first].offer;
		uint64_t open = atomic_load_explicit(offer, memory_order_relaxed);
		/* Relaxed: it continues the offer's release, for a helper that comes late. */
		withdrawn += open % WP_SEAT_STATES != WP_SEAT_TAKEN &&
			     atomic_compare_exchange_strong_explicit(
				     offer, &open,
				     wp_seat_offer(open / WP_SEAT_STATES, WP_SEAT_WITHDRAWN),
				     memory_order_relaxed, memory_order_relaxed);
	}
	return withdrawn;
}

static bool caller_must_look(uint64_t inside)
{
	return inside & WP_INSIDE_NEWS || (inside & WP_INSIDE_COUNT) == 0;
}

/* A helper that is slow here may end the wait of a later job. The caller then only looks again. */
static void wake_caller_if_due(struct wp_crew *crew, uint64_t inside)
{
	/* Pairs with [await]: we see the cursor that the caller has prepared. */
	if (!(inside & WP_INSIDE_AWAITED) || !caller_must_look(inside) ||
	    !(atomic_fetch_and_explicit(&crew->inside, ~WP_INSIDE_AWAITED, memory_order_acq_rel) &
	      WP_INSIDE_AWAITED))
		return;
	wp_fork_finish(&crew->news, 0);
	wp_full_fence(); /* with J1 of pool/join.c */
	wp_wake_joiner_of(
		&(struct wp_frame){.stolen = &crew->news, .joiner = &crew->caller->forks});
}

void wp_crew_leave(struct wp_crew *crew, unsigned count)
{
	/* [leave job] Pairs with [see helpers out]: the caller sees all that the helpers wrote. */
	uint64_t before = atomic_fetch_sub_explicit(&crew->inside, count, memory_order_release);
	wp_assert((before & WP_INSIDE_COUNT) >= count);
	wake_caller_if_due(crew, before - count);
}

void wp_crew_tell_caller(struct wp_crew *crew)
{
	/* Pairs with [see helpers out]: the caller sees the work that we tell it of. */
	uint64_t before =
		atomic_fetch_or_explicit(&crew->inside, WP_INSIDE_NEWS, memory_order_release);
	wake_caller_if_due(crew, before | WP_INSIDE_NEWS);
}

/* A helper at whose forks a waiting caller looks first, or a state that names none. */
static uint32_t likely_thief(const struct wp_visit *visit)
{
	struct wp_seats children[WP_CREW_FANOUT];
	for (unsigned i = wp_seats_split(visit->seats, children); i-- > 0;) {
		/* Pairs with the release in seat.c's visit_job(): that runner is known to us. */
		uint32_t thief = atomic_load_explicit(&visit->crew->seats[children[i].first].thief,
						      memory_order_acquire);
		if (thief)
			return thief;
	}
	return WP_FORK_SHARED;
}

static void await_news(struct wp_visit *visit, uint64_t inside)
{
	struct wp_crew *crew = visit->crew;
	__atomic_store_n(&crew->news.state, likely_thief(visit), __ATOMIC_RELAXED);
	/* [await] Pairs with the acquire in wake_caller_if_due(). */
	if (atomic_compare_exchange_strong_explicit(&crew->inside, &inside,
						    inside | WP_INSIDE_AWAITED,
						    memory_order_release, memory_order_relaxed))
		wp_runner_await_fork(crew->caller, &crew->news);
}

bool wp_crew_await(struct wp_visit *visit, enum wp_visit_end end)
{
	struct wp_crew *crew = visit->crew;
	wp_crew_leave(crew, 1 + wp_crew_withdraw(visit));
	int64_t lasting = wp_crew_lasting_time(visit->seats.end);
	struct wp_spin spin = {0};
	for (int pauses = 0;; pauses++) {
		/* [see helpers out] Pairs with [leave job], and with the release in
		 * wp_crew_tell_caller(). */
		uint64_t inside = atomic_load_explicit(&crew->inside, memory_order_acquire);
		if (inside & WP_INSIDE_NEWS) {
			/* Only we clear the flag. An acquire, as above, for news that came since.
			 */
			atomic_fetch_add_explicit(&crew->inside, 1 - WP_INSIDE_NEWS,
						  memory_order_acquire);
			return false;
		}
		if (caller_must_look(inside))
			return true;
		if (pauses < PAUSES_BEFORE_HELPING)
			wp_relax();
		else if (end == WP_JOB_MAY_GO_ON && wp_spin_once(&spin) &&
			 spin.now - spin.began < lasting)
			continue;
		else if (end == WP_JOB_MAY_GO_ON)
			wp_crew_tell_caller(crew);
		else
			await_news(visit, inside);
	}
}
