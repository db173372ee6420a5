/* POSIX has no thread names, affinity masks or quotas. */
#include "os/thread.h"

#include "os/clock.h"

#include <errno.h>
#include <unistd.h>

void wp_thread_name(const char *name)
{
	(void)name;
}

size_t wp_thread_locals_size(void)
{
	return 0;
}

int wp_thread_get_cpus(struct wp_cpu_set *cpus)
{
	(void)cpus;
	return -ENOTSUP;
}

int wp_thread_set_cpus(const struct wp_cpu_set *cpus)
{
	(void)cpus;
	return -ENOTSUP;
}

int wp_thread_pin(const struct wp_cpu_set *cpus, unsigned n)
{
	(void)cpus, (void)n;
	return -ENOTSUP;
}

/* In POSIX the nice value belongs to the whole process, so it is left alone. */
void wp_thread_get_scheduling(struct wp_scheduling *scheduling)
{
	int policy;
	struct sched_param parameters = {0};
	if (pthread_getschedparam(pthread_self(), &policy, &parameters) != 0)
		policy = -1;
	*scheduling =
		(struct wp_scheduling){.policy = policy, .priority = parameters.sched_priority};
}

void wp_thread_set_scheduling(const struct wp_scheduling *scheduling)
{
	struct sched_param parameters = {.sched_priority = scheduling->priority};
	if (scheduling->policy >= 0)
		pthread_setschedparam(pthread_self(), scheduling->policy, &parameters);
}

unsigned wp_cpus_usable(void)
{
	long online = sysconf(_SC_NPROCESSORS_ONLN);
	return online > 1 ? (unsigned)online : 1;
}

/* `number` says whether there is a clock: CPU-time clocks are optional in POSIX. */
struct wp_thread_id wp_thread_identify(void)
{
	struct wp_thread_id self = {0};
#if _POSIX_THREAD_CPUTIME >= 0
	self.number = pthread_getcpuclockid(pthread_self(), &self.cpu_clock) == 0;
#endif
	return self;
}

uint64_t wp_thread_cpu_time(struct wp_thread_id thread)
{
	struct timespec time;
	if (!thread.number || clock_gettime(thread.cpu_clock, &time) != 0)
		return 0;
	return (uint64_t)(time.tv_sec * WP_SECOND + time.tv_nsec);
}

uint64_t wp_thread_ready_time(struct wp_thread_id thread)
{
	(void)thread;
	return 0;
}
