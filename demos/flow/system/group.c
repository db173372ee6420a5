#include "flow/system/group.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A first thread that has ended shows as a zombie while the others still run. */
static bool is_running(pid_t pid)
{
	char path[64], line[256];
	bool running = false;

	snprintf(path, sizeof(path), "/proc/%ld/status", (long)pid);

	FILE *status = fopen(path, "re");

	if (!status)
		return false;
	while (!running && fgets(line, sizeof(line), status)) {
		if (strncmp(line, "State:", strlen("State:")) == 0)
			running = !strstr(line, "zombie");
		if (strncmp(line, "Threads:", strlen("Threads:")) == 0)
			running = strtol(line + strlen("Threads:"), NULL, 10) > 1;
	}
	fclose(status);
	return running;
}

/* kill() also finds zombies, and in a container there may be nobody to reap them. */
bool group_is_alive(pid_t group)
{
	if (kill(-group, 0) != 0)
		return false;

	DIR *processes = opendir("/proc");
	bool alive = false;

	if (!processes)
		return true;
	for (const struct dirent *entry; !alive && (entry = readdir(processes));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		alive = pid > 0 && getpgid(pid) == group && is_running(pid);
	}
	closedir(processes);
	return alive;
}
