#include "os/thread.h"

#include "os/linux/cgroup.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>

/* The most CPUs that a kernel can be built for; one cpu_set_t holds fewer. */
enum {
	MOST_CPUS = 8192
};

struct cpu_mask {
	cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
};

void wp_thread_name(const char *name)
{
	prctl(PR_SET_NAME, name);
}

int wp_cpus_list(unsigned *cpus, unsigned count)
{
	struct cpu_mask mask;
	if (sched_getaffinity(0, sizeof mask, mask.sets) != 0)
		return -errno;
	for (unsigned cpu = 0, listed = 0; listed < count; cpu = (cpu + 1) % MOST_CPUS)
		if (CPU_ISSET_S(cpu, sizeof mask, mask.sets))
			cpus[listed++] = cpu;
	return 0;
}

int wp_thread_pin(unsigned cpu)
{
	struct cpu_mask mask = {0};
	CPU_SET_S(cpu, sizeof mask, mask.sets);
	return sched_setaffinity(0, sizeof mask, mask.sets) == 0 ? 0 : -errno;
}

unsigned wp_cpus_usable(void)
{
	struct cpu_mask mask;
	if (sched_getaffinity(0, sizeof mask, mask.sets) != 0)
		return 1;
	unsigned allowed = (unsigned)CPU_COUNT_S(sizeof mask, mask.sets);
	unsigned quota = wp_cgroup_cpus("/proc/self/cgroup", "/sys/fs/cgroup");
	return quota < allowed ? quota : allowed;
}
