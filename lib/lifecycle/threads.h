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
	int start_status;
};

struct wp_threads {
	wpool_options options; /* with the defaults filled in */
	char name[WP_THREAD_NAME_SIZE];

	/* Of the thread that made the pool. Each worker gets them, whoever starts it. */
	bool has_cpus;
	struct wp_cpu_set cpus;
	wp_fp_mode fp_mode;

	pthread_mutex_t mutex; /* held to start threads */
	unsigned started;      /* workers with a thread, spares aside: active and retired ones */
	struct wp_pending starting; /* new threads that have not run their start hook */
	struct wp_thread each[];
};

/* Starts or retires workers until that many are active. On failure nothing has changed. */
int wp_threads_set_workers(wpool *pool, unsigned workers);

/* With the mutex held. Starts threads for [first, end), all or none, which then await a state. */
int wp_threads_start(wpool *pool, unsigned first, unsigned end);
void wp_threads_set_state(wpool *pool, unsigned index, enum wp_worker_state state);

/* Ends all threads, which must have no work. */
void wp_threads_stop_all(wpool *pool);

/* spares.c: the hook of every worker's thread. */
extern const struct wp_block_hook wp_call_up_spares WP_HIDDEN;

#endif
