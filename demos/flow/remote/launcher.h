/* The process, such as ssh, through which a node's agent is reached. */
#ifndef FLOW_LAUNCHER_H
#define FLOW_LAUNCHER_H

#include <stdbool.h>
#include <sys/types.h>

#include "flow/model/model.h"

struct launcher {
	pid_t pid; /* 0: none */
	bool own_group;
	int to_agent, from_agent; /* neither blocks; -1 once closed */
};

/* A node with no launcher gets this program as its agent. Returns 0 or a negative errno value. */
int launcher_start(struct launcher *launcher, const struct node *node);

/* Close the pipes, which tells an agent that still runs to kill its jobs and leave. */
void launcher_hang_up(struct launcher *launcher);

/* Its whole group gets the signal, if it has one of its own. */
void launcher_signal(const struct launcher *launcher, int number);

/* Block until it has exited, and make it do so at the deadline. */
void launcher_end(struct launcher *launcher, double deadline);

#endif
