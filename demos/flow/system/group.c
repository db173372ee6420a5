#include "flow/system/group.h"

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"

static FILE *open_about(pid_t pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%ld/%s", (long)pid, name);
	return fopen(path, "re");
}

/* A first thread that has ended shows as a zombie while the others still run. */
static bool runs_in(pid_t pid, pid_t group)
{
	FILE *status = pid > 0 && getpgid(pid) == group ? open_about(pid, "status") : NULL;
	bool running = false;
	char line[256];

	if (!status)
		return false;
	while (!running && fgets(line, sizeof(line), status)) {
		if (strncmp(line, "State:", strlen("State:")) == 0)
			running = !strstr(line, "zombie") && !strstr(line, "dead");
		if (strncmp(line, "Threads:", strlen("Threads:")) == 0)
			running = strtol(line + strlen("Threads:"), NULL, 10) > 1;
	}
	fclose(status);
	return running;
}

/* kill() also finds zombies, and in a container there may be nobody to reap them. */
pid_t group_survivor(pid_t group, pid_t likely)
{
	if (kill(-group, 0) != 0)
		return 0;
	if (runs_in(likely, group))
		return likely;

	DIR *processes = opendir("/proc");
	pid_t member = 0;

	if (!processes)
		return group;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		member = runs_in(pid, group) ? pid : member;
	}
	closedir(processes);
	return member;
}

char *describe_process(pid_t pid)
{
	FILE *file = open_about(pid, "cmdline");
	char words[100] = "";
	size_t size = file ? fread(words, 1, sizeof(words) - 1, file) : 0;

	if (file)
		fclose(file);
	for (size_t i = 0; i + 1 < size; i++)
		words[i] = (char)(words[i] ? words[i] : ' ');
	return xasprintf("process %ld, %s", (long)pid, words);
}
