#include "os/process.h"

#include "os/thread.h"

unsigned wp_process_generation;
static bool registered;

/* NULL except on a worker's thread. */
static WP_THREAD_LOCAL const sigset_t *workers_mask_for_children;

static void begin_new_process(void)
{
	wp_process_generation++;
	if (workers_mask_for_children)
		pthread_sigmask(SIG_SETMASK, workers_mask_for_children, NULL);
	workers_mask_for_children = NULL;
}

/* The priority puts it before the constructors of a host that is linked statically. */
__attribute__((constructor(101))) static void register_for_new_processes(void)
{
	registered = pthread_atfork(NULL, NULL, begin_new_process) == 0;
}

bool wp_new_processes_are_noticed(void)
{
	return registered;
}

void wp_get_mask_for_children(sigset_t *mask)
{
	if (workers_mask_for_children)
		*mask = *workers_mask_for_children;
	else
		pthread_sigmask(SIG_BLOCK, NULL, mask);
}

void wp_thread_become_worker(const sigset_t *mask_for_children)
{
	workers_mask_for_children = mask_for_children;
}

bool wp_thread_is_worker(void)
{
	return workers_mask_for_children != NULL;
}
