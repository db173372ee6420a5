#include "os/linux/cgroup.h"

#include "os/cancel.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	PATH_SIZE = 1024
};

/* Avoids stdio, which would allocate behind the host's allocator. A missing file reads as "". */
static void read_text(const char *path, char *text, size_t size)
{
	int cancel_state = wp_cancel_defer();
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
	text[length < 0 ? 0 : length] = '\0';
	if (fd >= 0)
		close(fd);
	wp_cancel_restore(cancel_state);
}

/* The number in one of a file's first two fields; not positive for "max", -1 or no file. */
static long long read_number(const char *folder, const char *name, bool second)
{
	char path[PATH_SIZE + 32], text[64];
	snprintf(path, sizeof path, "%s/%s", folder, name);
	read_text(path, text, sizeof text);
	return strtoll(second ? text + strcspn(text, " ") : text, NULL, 10);
}

static unsigned quota_of(const char *folder, bool unified)
{
	long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
	if (quota <= 0)
		return UINT_MAX;
	long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
	if (period <= 0 || quota / period >= UINT_MAX)
		return UINT_MAX;
	return (unsigned)((quota - 1) / period + 1);
}

/* In a container the listed path may not exist: its own cgroup is then the mount's root. */
static unsigned tightest_quota(const char *mounts, const char *controllers, const char *path)
{
	char folder[PATH_SIZE];
	size_t root = strlen(mounts) + 1 + strlen(controllers);
	if (snprintf(folder, sizeof folder, "%s/%s%s", mounts, controllers, path) >= PATH_SIZE)
		return UINT_MAX;
	unsigned tightest = UINT_MAX;
	for (;;) {
		unsigned quota = quota_of(folder, controllers[0] == '\0');
		if (quota < tightest)
			tightest = quota;
		char *slash = strrchr(folder + root, '/');
		if (!slash)
			return tightest;
		*slash = '\0';
	}
}

static bool limits_cpu(const char *controllers)
{
	char padded[128];
	snprintf(padded, sizeof padded, ",%s,", controllers);
	return controllers[0] == '\0' || strstr(padded, ",cpu,");
}

unsigned wp_cgroup_cpus(const char *membership, const char *mounts)
{
	char text[8192], *rest = text;
	read_text(membership, text, sizeof text);
	unsigned tightest = UINT_MAX;
	/* Each line is NUMBER:CONTROLLERS:PATH, with no controllers for v2. */
	for (char *line; (line = strsep(&rest, "\n"));) {
		strsep(&line, ":");
		const char *controllers = strsep(&line, ":");
		if (!line || !limits_cpu(controllers))
			continue;
		unsigned quota = tightest_quota(mounts, controllers, line);
		if (quota < tightest)
			tightest = quota;
	}
	return tightest;
}
