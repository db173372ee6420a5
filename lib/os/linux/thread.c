#include "os/thread.h"

#include "os/clock.h"
#include "os/linux/cgroup.h"
#include "os/linux/lines.h"

#include <errno.h>
#include <link.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static size_t thread_locals_size;

static int add_thread_locals(struct dl_phdr_info *module, size_t size, void *unused)
{
	(void)size, (void)unused;
	for (size_t i = 0; i < module->dlpi_phnum; i++)
		if (module->dlpi_phdr[i].p_type == PT_TLS)
			thread_locals_size +=
				module->dlpi_phdr[i].p_memsz + 2 * module->dlpi_phdr[i].p_align;
	return 0;
}

/* Done at load, as a forked child must not take the loader's lock. Later modules use the heap. */
__attribute__((constructor(101))) static void measure_thread_locals(void)
{
	dl_iterate_phdr(add_thread_locals, NULL);
}

size_t wp_thread_locals_size(void)
{
	return thread_locals_size;
}

void wp_thread_name(const char *name)
{
	prctl(PR_SET_NAME, name);
}

int wp_thread_get_cpus(struct wp_cpu_set *cpus)
{
	return sched_getaffinity(0, sizeof *cpus, (cpu_set_t *)cpus) == 0 ? 0 : -errno;
}

int wp_thread_set_cpus(const struct wp_cpu_set *cpus)
{
	/* A sandbox may forbid the call, so it is made only if it changes something. */
	struct wp_cpu_set present;
	if (wp_thread_get_cpus(&present) == 0 && memcmp(&present, cpus, sizeof present) == 0)
		return 0;
	return sched_setaffinity(0, sizeof *cpus, (const cpu_set_t *)cpus) == 0 ? 0 : -errno;
}

static unsigned count_cpus(const struct wp_cpu_set *cpus)
{
	return (unsigned)CPU_COUNT_S(sizeof *cpus, (const cpu_set_t *)cpus);
}

int wp_thread_pin(const struct wp_cpu_set *cpus, unsigned n)
{
	const unsigned bits = 8 * sizeof *cpus->words;
	unsigned cpu = 0;
	for (n %= count_cpus(cpus); !(cpus->words[cpu / bits] >> cpu % bits & 1) || n-- > 0;)
		cpu++;
	struct wp_cpu_set one = {0};
	one.words[cpu / bits] = 1UL << cpu % bits;
	return wp_thread_set_cpus(&one);
}

/* By system calls: glibc's pthread calls answer from a cache, and musl lacks the others. */
void wp_thread_get_scheduling(struct wp_scheduling *scheduling)
{
	errno = 0;
	scheduling->nice = getpriority(PRIO_PROCESS, 0);
	syscall(SYS_sched_getparam, 0, &scheduling->priority);
	scheduling->policy = errno ? -1 : (int)syscall(SYS_sched_getscheduler, 0);
}

void wp_thread_set_scheduling(const struct wp_scheduling *scheduling)
{
	struct wp_scheduling present;
	wp_thread_get_scheduling(&present);
	if (scheduling->policy < 0 || present.policy < 0)
		return;
	if (present.nice != scheduling->nice)
		setpriority(PRIO_PROCESS, 0, scheduling->nice);
	if (present.policy != scheduling->policy || present.priority != scheduling->priority)
		syscall(SYS_sched_setscheduler, 0, scheduling->policy, &scheduling->priority);
}

unsigned wp_cpus_usable(void)
{
	struct wp_cpu_set cpus;
	if (wp_thread_get_cpus(&cpus) != 0)
		return 1;
	unsigned quota = wp_cgroup_cpus("/proc/self/cgroup", "/proc/self/mountinfo");
	return quota < count_cpus(&cpus) ? quota : count_cpus(&cpus);
}

struct wp_thread_id wp_thread_identify(void)
{
	struct wp_thread_id self = {.number = syscall(SYS_gettid)};
	pthread_getcpuclockid(pthread_self(), &self.cpu_clock);
	return self;
}

uint64_t wp_thread_cpu_time(struct wp_thread_id thread)
{
	struct timespec time;
	if (clock_gettime(thread.cpu_clock, &time) != 0)
		return 0;
	return (uint64_t)(time.tv_sec * WP_SECOND + time.tv_nsec);
}

uint64_t wp_thread_ready_time(struct wp_thread_id thread)
{
	char path[64];
	snprintf(path, sizeof path, "/proc/self/task/%ld/schedstat", thread.number);
	return (uint64_t)wp_read_field(path, 1);
}
