/* One job's process group, watched from an event loop. The guard must have started. */
#ifndef FLOW_PROCESS_H
#define FLOW_PROCESS_H

#include "flow/system/spawn.h"
#include "flow/system/spool.h"
#include "flow/system/tasks.h"

/* How an attempt ended, and what its `code` then is. Agents send these numbers. */
enum ending {
	EXITED,         /* the exit status */
	SIGNALLED,      /* the signal */
	TIMED_OUT,      /* 0 */
	NOT_STARTED,    /* an errno value; the command did not run */
	INPUT_LOST,     /* likewise */
	OUTPUT_LOST,    /* an errno value */
	OUTPUT_MISSING, /* the index of a declared output */
	OUTPUT_STALE,   /* likewise; the file is there, but the job did not write it */
	STOPPED,        /* 0; we no longer wanted it */
	UNDECLARED      /* 0; it wrote a file that would be lost. Only the coordinator says so */
};

struct verdict {
	enum ending ending;
	int code;
	double seconds, cpu_seconds;
};

static inline bool verdict_is_success(struct verdict verdict)
{
	return verdict.ending == EXITED && verdict.code == 0;
}

static inline struct verdict verdict_with(struct verdict verdict, enum ending ending, int code)
{
	return (struct verdict){ending, code, verdict.seconds, verdict.cpu_seconds};
}

struct process_options {
	char **arguments;    /* taken over */
	const char *folder;  /* NULL: the current one */
	double timeout;      /* 0: none */
	struct tasks *tasks; /* for starting it and for storing its output; may be NULL */
	task_step *prepare;  /* called in the task that starts it, unless NULL; it may block */
	void *arg;
};

/* It must not move until it has ended. */
struct process {
	/* For the caller, once it has ended. The caller frees the spools. */
	struct verdict verdict;
	struct spool streams[STREAMS];
	bool launching, storing; /* while either is set, a task has the pipes and the streams */
	/* Private. */
	struct process_options options;
	pid_t pid;
	struct guard_entry *entry; /* NULL once it has ended */
	int pipes[STREAMS];
	bool stop_wanted, stopping, killed, told;
	double started, deadline;
	double leader_exited, group_ended; /* when, or 0 */
	double next_look;                  /* between those two */
	pid_t member;                      /* that the last look found */
};

/* Never fails: a process that cannot start ends with NOT_STARTED. */
void process_start(struct process *process, const struct process_options *options);

/* Unless `reading`, its output is left in the pipes, and it blocks once they are full. */
void process_watch(struct process *process, struct waiter *waiter, bool reading);

/* Act on a wait. Returns true once the whole group has ended. The verdict is its leader's. */
bool process_update(struct process *process, const struct waiter *waiter);

/* Once, when the group has outlived its leader by a few seconds: describe_process(). Else NULL. */
char *process_take_straggler(struct process *process);

/* Send the group SIGTERM, and SIGKILL a second later. It ends as STOPPED, whatever it returns. */
void process_stop(struct process *process);

#endif
