#include "flow/system/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "flow/model/model.h"
#include "flow/system/guard.h"

enum {
	LINE_BYTES = 4096,
	IDLE_COLUMN = 3,
	IO_WAIT_COLUMN = 4,
	TIME_COLUMNS = 8
};

static const struct memory_files {
	const char *controller, *mount, *limit, *usage, *reclaimable;
} cgroup_versions[] = {
	{"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
	{":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
	 "total_inactive_file "},
};

static FILE *open_in(const char *folder, const char *name)
{
	char *path = xasprintf("%s/%s", folder, name);
	FILE *file = fopen(path, "re");

	free(path);
	return file;
}

/* Returns what follows `key` on the first line that holds it, or "". */
static char *find_line(const char *folder, const char *name, const char *key, char line[LINE_BYTES])
{
	FILE *file = open_in(folder, name);
	char *found = NULL;

	while (file && !found && fgets(line, LINE_BYTES, file))
		found = strstr(line, key);
	if (file)
		fclose(file);
	return found ? found + strlen(key) : "";
}

static double find_number(const char *folder, const char *name, const char *key)
{
	char line[LINE_BYTES];

	return strtod(find_line(folder, name, key, line), NULL);
}

void sample_cpus(struct machine_sample *sample)
{
	FILE *file = open_in("/proc", "stat");
	char line[LINE_BYTES], *at;
	double cpus = 0, ticks = 0;
	cpu_set_t ours;
	bool all = sched_getaffinity(0, sizeof(ours), &ours) != 0;

	sample->time = clock_seconds();
	while (file && fgets(line, sizeof(line), file)) {
		if (strncmp(line, "procs_running", strlen("procs_running")) == 0)
			sample->runnable = strtod(line + strlen("procs_running"), NULL) / cpus;
		if (strncmp(line, "cpu", strlen("cpu")) != 0 || line[strlen("cpu")] == ' ')
			continue;

		size_t cpu = strtoul(line + strlen("cpu"), &at, 10);

		cpus++;
		for (int i = 0; i < TIME_COLUMNS && (all || CPU_ISSET(cpu, &ours)); i++)
			ticks += strtod(at, &at) * (i != IDLE_COLUMN && i != IO_WAIT_COLUMN);
	}
	if (file)
		fclose(file);
	sample->busy_seconds = ticks / (double)sysconf(_SC_CLK_TCK);
}

/* A waiter's line is like "1: -> FLOCK ADVISORY WRITE 1234 ...". */
void sample_locks(struct machine_sample *sample)
{
	FILE *file = open_in("/proc", "locks");
	char line[LINE_BYTES];

	while (file && fgets(line, sizeof(line), file)) {
		const char *arrow = strstr(line, "->");
		long pid = arrow ? strtol(arrow + strcspn(arrow, "0123456789"), NULL, 10) : 0;

		sample->lock_waiters += pid > 0 && guard_knows_group(getpgid((pid_t)pid));
	}
	if (file)
		fclose(file);
}

/* The limit of each enclosing cgroup holds too. */
static void apply_cgroups(struct machine_sample *sample, const char *root,
			  const struct memory_files *files)
{
	char line[LINE_BYTES];
	const char *own = find_line(root, "proc/self/cgroup", files->controller, line);
	char *folder = xasprintf("%s%s%.*s/", root, files->mount, (int)strcspn(own, "\n"), own);
	char *below_mount = folder + strlen(root) + strlen(files->mount);

	for (char *slash; (slash = strrchr(below_mount, '/'));) {
		*slash = '\0';

		double limit = find_number(folder, files->limit, "");

		if (limit <= 0 || limit >= sample->memory)
			continue;
		sample->memory = limit;
		sample->free_memory =
			lesser(sample->free_memory,
			       limit - find_number(folder, files->usage, "") +
				       find_number(folder, "memory.stat", files->reclaimable));
	}
	free(folder);
}

void sample_memory(struct machine_sample *sample, const char *root)
{
	sample->memory = 1024 * find_number(root, "proc/meminfo", "MemTotal:");
	sample->free_memory = 1024 * find_number(root, "proc/meminfo", "MemAvailable:");
	for (size_t i = 0; i < COUNT_OF(cgroup_versions); i++)
		apply_cgroups(sample, root, &cgroup_versions[i]);
}
