/* The workers' threads: starting, retiring and stopping them. */
#ifndef WP_LIFECYCLE_THREADS_H
#define WP_LIFECYCLE_THREADS_H

#include "pool/pool.h"
#include "sleep/block.h"

struct wp_thread {
	alignas(WP_CACHE_LINE) struct wp_worker *worker;
	struct wp_block_hook hook;
	enum wp_phase phase_before_block;
	pthread_t thread;
	pthread_t failed_before; /* a spare of this index whose hook failed, for this one to join */
	bool is_joinable, follows_failure;
	bool is_late; /* not started by wpool_create() */
	int start_status;
};

struct wp_threads {
	wpool_options options; /* with the defaults filled in */
	char name[WP_THREAD_NAME_SIZE];

	/* Of the thread that made the pool. Each worker gets them, whoever starts it. */
	bool has_cpus;
	struct wp_cpu_set cpus;
	wp_fp_mode fp_mode;
	sigset_t mask_for_children;
	struct wp_scheduling scheduling;

	/* For workers, spares aside. The mutex is held while start hooks run. */
	pthread_mutex_t mutex;
	unsigned started;           /* workers with a thread: active and retired ones */
	struct wp_pending starting; /* new threads that have not run their start hook */

	struct wp_thread each[];
};

/* Starts or retires workers until that many are active. On failure nothing has changed. */
int wp_threads_set_workers(wpool *pool, unsigned workers);

/* Starts a worker's thread, and does not wait for its start hook. */
int wp_threads_start_one(wpool *pool, unsigned index);
void wp_threads_set_state(wpool *pool, unsigned index, enum wp_worker_state state);

/* Ends all threads, which must have no work. */
void wp_threads_stop_all(wpool *pool);

/* spares.c: for a new spare's thread, after its start hook. Returns whether it is to work. */
bool wp_spare_report(struct wp_worker *spare, int start_status);

/* spares.c: the hook of every worker's thread. */
extern const struct wp_block_hook wp_call_up_spares WP_HIDDEN;

#endif
