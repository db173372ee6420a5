#include "os/process.h"

#include <pthread.h>

unsigned wp_process_generation;
static bool registered;

static void count_new_process(void)
{
	wp_process_generation++;
}

/* The priority puts it before the constructors of a host that is linked statically. */
__attribute__((constructor(101))) static void register_for_new_processes(void)
{
	registered = pthread_atfork(NULL, NULL, count_new_process) == 0;
}

bool wp_new_processes_are_noticed(void)
{
	return registered;
}
