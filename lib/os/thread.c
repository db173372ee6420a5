#include "os/thread.h"

#include "os/stack.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

/* Added for the library's frames, and for the C library's record of the thread. */
#define OWN_STACK ((size_t)32 << 10)

static size_t round_stack(size_t size)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	long system_least = sysconf(_SC_THREAD_STACK_MIN);
	size = (size ? size : WP_USUAL_STACK) + wp_thread_locals_size() + OWN_STACK;
	if (system_least > 0 && size < (size_t)system_least)
		size = (size_t)system_least;
	return (size + page - 1) / page * page;
}

int wp_thread_start(pthread_t *thread, size_t stack_size, void *(*body)(void *), void *arg)
{
	if (stack_size > SIZE_MAX / 2)
		return -EINVAL;
	pthread_attr_t attributes;
	int error = pthread_attr_init(&attributes);
	if (error)
		return -error;
	error = pthread_attr_setstacksize(&attributes, round_stack(stack_size));
	if (!error) {
		/* The thread inherits this mask, so no signal finds it before it sets its own. */
		sigset_t all, before;
		sigfillset(&all);
		pthread_sigmask(SIG_SETMASK, &all, &before);
		error = pthread_create(thread, &attributes, body, arg);
		pthread_sigmask(SIG_SETMASK, &before, NULL);
	}
	pthread_attr_destroy(&attributes);
	return -error;
}

void wp_thread_unblock_faults(void)
{
	static const int allowed[] = {SIGABRT, SIGBUS, SIGFPE,  SIGILL,
				      SIGSEGV, SIGSYS, SIGTRAP, SIGPROF};
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++)
		sigaddset(&set, allowed[i]);
	pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}
