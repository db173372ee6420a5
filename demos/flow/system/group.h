/* Knowing when a process group that was killed has really ended. */
#ifndef FLOW_GROUP_H
#define FLOW_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

/* How often to ask, and for how long: a process that waits for a dead disk may never end. */
static const double GROUP_LOOK_SECONDS = 0.002, GROUP_PATIENCE = 5;

/*
 * SIGKILL returns before its victims have let go of their files, locks and ports. This says
 * whether any member may still hold some. Where /proc tells, zombies do not count.
 */
bool group_is_alive(pid_t group);

#endif
