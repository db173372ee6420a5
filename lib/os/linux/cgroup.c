#include "os/linux/cgroup.h"

#include "os/linux/lines.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum {
	PATH_SIZE = 1024
};

struct search {
	char v1_path[PATH_SIZE], v2_path[PATH_SIZE]; /* the process's cgroups; "" if it has none */
	unsigned tightest;
};

static long long read_field(const char *folder, const char *name, unsigned field)
{
	char path[PATH_SIZE + 32];
	snprintf(path, sizeof path, "%s/%s", folder, name);
	return wp_read_field(path, field);
}

static unsigned quota_of(const char *folder, bool v2)
{
	long long quota = read_field(folder, v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
	if (quota <= 0)
		return UINT_MAX;
	long long period = read_field(folder, v2 ? "cpu.max" : "cpu.cfs_period_us", v2);
	if (period <= 0 || quota / period >= UINT_MAX)
		return UINT_MAX;
	return (unsigned)((quota - 1) / period + 1);
}

static bool lists_cpu(char *controllers)
{
	for (const char *name; (name = strsep(&controllers, ","));)
		if (strcmp(name, "cpu") == 0)
			return true;
	return false;
}

/* Each line is NUMBER:CONTROLLERS:PATH, with no controllers for v2. */
static void note_membership(char *line, void *arg)
{
	struct search *search = arg;
	strsep(&line, ":");
	char *controllers = strsep(&line, ":");
	if (line && controllers[0] == '\0')
		snprintf(search->v2_path, PATH_SIZE, "%s", line);
	else if (line && lists_cpu(controllers))
		snprintf(search->v1_path, PATH_SIZE, "%s", line);
}

/* mountinfo writes a space or a backslash in a path as a backslash and three octal digits. */
static char *unescape(char *path)
{
	char *to = path;
	for (const char *from = path; *from; to++) {
		if (from[0] == '\\' && strspn(from + 1, "01234567") >= 3) {
			*to = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return path;
}

/* The mount shows the cgroup `root` at `point`. Reads the quota of ours and of each above it. */
static void read_quotas(struct search *search, const char *root, const char *point, bool v2)
{
	const char *own = v2 ? search->v2_path : search->v1_path;
	/* Within a cgroup namespace, a mount made outside it has a root such as "/../..". */
	size_t hidden = root[strspn(root, "/.")] == '\0' ? 0 : strlen(root);
	bool shows_ours = own[0] && strncmp(own, root, hidden) == 0 &&
			  (own[hidden] == '/' || own[hidden] == '\0');
	char folder[PATH_SIZE];
	if (!shows_ours ||
	    snprintf(folder, sizeof folder, "%s%s", point, own + hidden) >= PATH_SIZE)
		return;
	for (;;) {
		unsigned quota = quota_of(folder, v2);
		if (quota < search->tightest)
			search->tightest = quota;
		char *slash = strrchr(folder + strlen(point), '/');
		if (!slash)
			return;
		*slash = '\0';
	}
}

/* Each line is ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS. */
static void read_mount(char *line, void *search)
{
	char *rest = strstr(line, " - ");
	if (!rest)
		return;
	*rest = '\0';
	rest += strlen(" - ");
	for (int skipped = 0; skipped < 3; skipped++)
		strsep(&line, " ");
	char *root = strsep(&line, " "), *point = strsep(&line, " ");
	const char *type = strsep(&rest, " ");
	strsep(&rest, " ");
	bool v2 = strcmp(type, "cgroup2") == 0;
	if (point && (v2 || (strcmp(type, "cgroup") == 0 && lists_cpu(rest))))
		read_quotas(search, unescape(root), unescape(point), v2);
}

unsigned wp_cgroup_cpus(const char *membership, const char *mountinfo)
{
	struct search search = {.tightest = UINT_MAX};
	wp_each_line(membership, note_membership, &search);
	wp_each_line(mountinfo, read_mount, &search);
	return search.tightest;
}
