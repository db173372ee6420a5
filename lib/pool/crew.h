/*
 * A crew is the workers that help one runner with a *job*: a loop, a pipeline or a team. It has a
 * *seat* for each participant, and the runner that calls has seat 0. A crew outlives its jobs.
 *
 * An invitation brings a worker to a seat. It lingers there after each job, so a run of short jobs
 * queues nothing, and each participant stays on the same thread. When other work needs the worker,
 * it leaves in mid-job. No other worker gets its seat in that loop, for a participant is one thread
 * throughout; so it remembers the seat, and comes back by itself.
 *
 * A helper gets into a job in one of two ways:
 *   - Seats form a tree, and each participant *offers* the job to its children. A parent counts its
 *     unfinished children, and the last to finish reports to the seat above. So no word is written
 *     by all, and no helper waits for another. An offer that nobody has taken is withdrawn.
 *   - A helper that comes late or comes back *enters*: it adds itself to the caller's count, if the
 *     job is still open. That count shares a word with the job's number. Unless it was called, it
 *     enters only if some seat shows `work`.
 *
 * Nobody waits for a helper to arrive. The caller waits only for those that are inside.
 */
#ifndef WP_POOL_CREW_H
#define WP_POOL_CREW_H

#include "pool/worker.h"

#ifndef WP_CREW_FANOUT
#define WP_CREW_FANOUT 4
#endif

enum {
	WP_MOST_SEATS = WPOOL_MAX_WORKERS,
	WP_PLAN_SIZE = 2 * WP_CACHE_LINE
};

/* A static pool may have more workers than a crew has seats. */
static inline unsigned wp_seats_for(unsigned workers)
{
	return workers < WP_MOST_SEATS ? workers : WP_MOST_SEATS;
}

/* Seats [first, end), of which the first is the root of a subtree. */
struct wp_seats {
	unsigned first, end;
};

/* Fills `children`, and returns how many there are. */
static inline unsigned wp_seats_split(struct wp_seats tree, struct wp_seats *children)
{
	unsigned first = tree.first + 1, size = tree.end - first;
	if (size <= WP_CREW_FANOUT) {
		for (unsigned i = 0; i < size; i++)
			children[i] = (struct wp_seats){first + i, first + i + 1};
		return size;
	}
	for (unsigned i = 0; i < WP_CREW_FANOUT; i++)
		children[i] = (struct wp_seats){first + size * i / WP_CREW_FANOUT,
						first + size * (i + 1) / WP_CREW_FANOUT};
	return WP_CREW_FANOUT;
}

enum wp_visit_kind {
	WP_OFFERED,   /* it has taken its parent's offer */
	WP_CAME_LATE, /* after that offer was withdrawn, so its children have had none yet */
	WP_CALLED,    /* by wp_crew_call() */
	WP_CAME_BACK,
};

/* One participant's stay in a job. */
struct wp_visit {
	struct wp_crew *crew;
	struct wp_seats seats; /* its own, and its subtree */
	enum wp_visit_kind kind;
	struct wp_worker *helper; /* NULL for the caller */
	struct wp_stint stint;
	bool has_offered; /* to its children, and has not yet withdrawn */
};

enum wp_visit_end {
	WP_JOB_IS_DONE,
	WP_JOB_MAY_GO_ON, /* it did not look everywhere, and should come back if the job lasts */
	WP_CALLED_AWAY,   /* by other work. It will come back; the caller looks for what it left */
	WP_GAVE_SEAT_UP   /* for other work. Any worker may be called to the seat */
};

struct wp_job {
	enum wp_visit_end (*help)(wpool_cursor *at, struct wp_visit *visit, void *arg);
	void *arg;
	const char *label; /* of a helper's visit in a trace, or NULL */
	unsigned delay;    /* the first helpers keep out of a job that ends this soon, in ns */
	bool shares_forks; /* the waiting caller helps with the helpers' forks */
	bool needs_free_workers; /* and `help` itself marks its worker as busy */
};

struct wp_seat {
	alignas(WP_CACHE_LINE) _Atomic uint64_t offer; /* a job's number, and a state */
	_Atomic uint64_t work;                         /* the job's own; zero between jobs */
	_Atomic unsigned unfinished;                   /* the helper, and its children */
	_Atomic unsigned delay;
	_Atomic uint32_t thief;  /* the helper, for a caller that looks for its forks */
	_Atomic bool has_helper; /* or an invitation that is on its way */
	unsigned parent, end;    /* these come with the offer */

	alignas(WP_CACHE_LINE) struct wp_invitation invitation;
	struct wp_crew *crew;
};

struct wp_crew {
	alignas(WP_CACHE_LINE) _Atomic uint64_t
		inside;                           /* the job's number, two flags and a count */
	alignas(WP_CACHE_LINE) wpool_cursor news; /* the caller joins this, like a fork, to wait */

	/* Helpers read these, and they are written only if they change. */
	alignas(WP_CACHE_LINE) struct wp_job job;
	struct wp_runner *caller;
	struct wp_frame frame;                          /* the helpers' */
	alignas(WP_CACHE_LINE) char plan[WP_PLAN_SIZE]; /* the job's own */

	/* The caller's. */
	alignas(WP_CACHE_LINE) uint64_t number;
	struct wp_crew *outer, *inner; /* for a job within a job */

	struct wp_seat seats[];
};

/* The caller's calls. */

/*
 * Begins a job for that many seats, in the runner's present frame, and the caller's visit. Returns
 * false without memory. The caller then works, and calls the two functions after this.
 */
bool wp_crew_begin(struct wp_runner *runner, const struct wp_job *job, unsigned seats,
		   struct wp_visit *visit);

/*
 * Waits for the helpers, and returns true when all have left. It returns false if one has told the
 * caller to look for work, or if the job lasts and the caller's own look ended in WP_JOB_MAY_GO_ON.
 * The caller is then inside again, and calls this once more afterwards.
 */
bool wp_crew_await(struct wp_visit *visit, enum wp_visit_end end);

void wp_crew_end(struct wp_visit *visit);

/* Any participant's calls. */

/* Offers the job to the visit's children, once at most. Its end withdraws what is not taken. */
void wp_crew_offer(struct wp_runner *runner, struct wp_visit *visit);

/* Calls a helper to a seat that has none inside, in a job that makes no offers. */
void wp_crew_call(struct wp_runner *runner, struct wp_crew *crew, unsigned seat);

void wp_crew_tell_caller(struct wp_crew *crew);

/* For a worker between tasks: the task that takes it back to a job that it has left, if any. */
bool wp_seat_take_back(struct wp_worker *worker, struct wp_task *task);

/* Once the pool's threads have ended. */
void wp_crews_destroy(struct wp_runner *runner);

#endif
