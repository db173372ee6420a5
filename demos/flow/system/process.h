/* One job's process group, watched from an event loop. The guard must have started. */
#ifndef FLOW_PROCESS_H
#define FLOW_PROCESS_H

#include "flow/system/guard.h"
#include "flow/system/spool.h"
#include "flow/system/waiter.h"

enum {
	STREAMS = 2,     /* standard output and standard error: a descriptor each */
	SPARE_FILES = 64 /* descriptors that all else needs */
};

/* How an attempt ended, and what its `code` then is. Agents send these numbers. */
enum ending {
	EXITED,         /* the exit status */
	SIGNALLED,      /* the signal */
	TIMED_OUT,      /* 0 */
	NOT_STARTED,    /* an errno value; the command did not run */
	OUTPUT_LOST,    /* an errno value */
	OUTPUT_MISSING, /* the index of a declared output */
	STOPPED,        /* 0; we no longer wanted it */
	ENDINGS
};

struct verdict {
	enum ending ending;
	int code;
	double seconds;
};

static inline bool verdict_is_success(struct verdict verdict)
{
	return verdict.ending == EXITED && verdict.code == 0;
}

struct process {
	/* For the caller, once it has ended. The caller frees the spools. */
	struct verdict verdict;
	struct spool streams[STREAMS];
	/* Private. */
	pid_t pid; /* 0 once it has ended */
	struct ward *ward;
	int pipes[STREAMS];
	bool stopping, leader_exited;
	double started, deadline;
	double killed; /* when the group was, after its leader had exited; or 0 */
};

struct process_options {
	const char *command, *item; /* see command_arguments() */
	const char *folder;         /* NULL: the current one */
	double timeout;             /* 0: none */
};

/* Never fails: a process that cannot start has ended, with NOT_STARTED. */
void process_start(struct process *process, const struct process_options *options);

void process_watch(const struct process *process, struct waiter *waiter);

/* Act on a wait. Returns true once the leader has exited and the rest of its group is dead. */
bool process_update(struct process *process, const struct waiter *waiter);

/* Send the group SIGTERM, and SIGKILL a second later. It ends as STOPPED, whatever it returns. */
void process_stop(struct process *process);

#endif
