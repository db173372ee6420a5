/* The agent: runs jobs for a coordinator, each in a scratch folder of its own. */
#ifndef FLOW_AGENT_H
#define FLOW_AGENT_H

#include "flow/remote/assignment.h"

/* Serve on standard input and output until told to quit. Returns an exit status. */
int agent_serve(void);

/* The part that knows no descriptors. A zeroed agent is ready, once the guard has started. */
struct agent {
	struct wire wire;
	struct assignments assignments;
	char *cache;      /* the folder of the files that several jobs need, or NULL */
	double next_beat; /* 0: none is sent */
	double leave_by;  /* 0 until it has been told to quit */
};

/* Act on a frame. Returns false if it breaks the protocol. */
bool agent_handle(struct agent *agent, const struct frame *frame);

/* Put what it can of the results on the wire. */
void agent_send_results(struct agent *agent);

/* Processes that still run are left to the guard. */
void agent_free(struct agent *agent);

#endif
