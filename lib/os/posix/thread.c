/* POSIX has no thread names, affinity masks or quotas. */
#include "os/thread.h"

#include <errno.h>
#include <unistd.h>

void wp_thread_name(const char *name)
{
	(void)name;
}

int wp_cpus_list(unsigned *cpus, unsigned count)
{
	(void)cpus;
	(void)count;
	return -ENOTSUP;
}

int wp_thread_pin(unsigned cpu)
{
	(void)cpu;
	return -ENOTSUP;
}

unsigned wp_cpus_usable(void)
{
	long online = sysconf(_SC_NPROCESSORS_ONLN);
	return online > 1 ? (unsigned)online : 1;
}
