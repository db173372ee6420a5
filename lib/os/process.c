#include "os/process.h"

#include <pthread.h>

unsigned wp_fork_generation;
static bool registered;

static void count_fork(void)
{
	wp_fork_generation++;
}

/* The priority puts it before the constructors of a host that is linked statically. */
__attribute__((constructor(101))) static void register_for_forks(void)
{
	registered = pthread_atfork(NULL, NULL, count_fork) == 0;
}

bool wp_forks_are_noticed(void)
{
	return registered;
}
