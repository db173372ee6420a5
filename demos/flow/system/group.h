/* Knowing when a process group has really ended. */
#ifndef FLOW_GROUP_H
#define FLOW_GROUP_H

#include <sys/types.h>

/* After SIGKILL: how often to ask, and for how long. One that waits for a dead disk never ends. */
static const double GROUP_LOOK_SECONDS = 0.002, GROUP_PATIENCE = 5;

/*
 * A member that still runs, or holds its files and locks though it was killed; 0 if there is none.
 * `likely` is tried first; otherwise it is the newest. Zombies do not count.
 */
pid_t group_survivor(pid_t group, pid_t likely);

/* As in "process 12, sleep 100". The caller frees it. */
char *describe_process(pid_t pid);

#endif
