#include "flow/system/process.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "flow/system/group.h"
#include "flow/template/shell.h"

/* From SIGTERM to SIGKILL. */
static const double STOP_SECONDS = 1;

/* How long a process that has left the group may go on writing to the job's output. */
static const double LINGER_SECONDS = 0.5;

/* No signal tells us of a process that is not our child. We look less often as time goes by. */
static const double LONGEST_LOOK_SECONDS = 0.1, STRAGGLER_SECONDS = 3;

enum {
	MAX_PIPE_BLOCKS = 16 /* a pipe holds at most 1 MiB */
};

static void close_pipe(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static void release(struct process *process)
{
	for (int i = 0; i < STREAMS; i++)
		close_pipe(&process->pipes[i]);
	if (process->entry)
		guard_release_entry(process->entry);
	process->entry = NULL;
	process->deadline = 0;
}

static void begin_stop(struct process *process, enum ending why, int code)
{
	if (!process->entry || process->stopping || process->group_ended)
		return;
	process->stopping = true;
	process->verdict = verdict_with(process->verdict, why, code);
	process->deadline = run_clock() + STOP_SECONDS;
	kill(-process->pid, SIGTERM);
	kill(-process->pid, SIGCONT);
}

/* Returns whether there may be more. */
static bool read_block(struct process *process, int stream)
{
	char block[SPOOL_BLOCK];

	if (process->pipes[stream] < 0)
		return false;

	ssize_t size = read(process->pipes[stream], block, sizeof(block));

	if (size > 0)
		spool_buffer(&process->streams[stream], block, (size_t)size);
	else if (size == 0)
		close_pipe(&process->pipes[stream]);
	return size > 0;
}

static bool is_full(const struct spool *stream)
{
	return stream->buffered >= SPOOL_BLOCK && !stream->error;
}

/* Goes on while the job keeps its pipe full, so that a flood of output takes few tasks. */
static void store_output(void *arg)
{
	struct process *process = arg;

	for (int i = 0; i < STREAMS; i++) {
		for (int blocks = 0; is_full(&process->streams[i]); blocks++) {
			spool_store(&process->streams[i]);
			if (blocks < MAX_PIPE_BLOCKS)
				read_block(process, i);
		}
	}
}

static void output_stored(void *arg)
{
	struct process *process = arg;

	process->storing = false;
	for (int i = 0; i < STREAMS; i++)
		if (process->streams[i].error)
			begin_stop(process, OUTPUT_LOST, process->streams[i].error);
}

void process_watch(struct process *process, struct waiter *waiter, bool reading)
{
	static const struct task_kind store = {"store output", store_output, output_stored, true};

	if (process->launching)
		return;
	if (!process->storing && (is_full(&process->streams[0]) || is_full(&process->streams[1]))) {
		process->storing = true;
		tasks_submit(process->options.tasks, &store, process);
	}
	for (int i = 0; reading && !process->storing && i < STREAMS; i++)
		if (process->pipes[i] >= 0)
			waiter_add(waiter, process->pipes[i], POLLIN);
	if (!process->storing || !process->group_ended)
		waiter_until(waiter, process->deadline);
	if (process->leader_exited && !process->group_ended)
		waiter_until(waiter, process->next_look);
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void end_group(struct process *process, double now)
{
	process->group_ended = now;
	process->entry->group = 0;
	process->verdict.seconds = now - process->started;
	process->deadline = now + LINGER_SECONDS;
}

static void look_at_group(struct process *process)
{
	double now = run_clock();
	struct rusage usage;
	int status;

	if (!process->leader_exited && wait4(process->pid, &status, WNOHANG, &usage) > 0) {
		process->leader_exited = now;
		process->verdict.cpu_seconds =
			seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
		if (!process->stopping)
			process->verdict = WIFEXITED(status)
						   ? verdict_with(process->verdict, EXITED,
								  WEXITSTATUS(status))
						   : verdict_with(process->verdict, SIGNALLED,
								  WTERMSIG(status));
	}
	if (!process->leader_exited || process->group_ended)
		return;
	process->member = group_survivor(process->pid, process->member);
	process->next_look = now + fmin(GROUP_LOOK_SECONDS + (now - process->leader_exited) / 10,
					LONGEST_LOOK_SECONDS);
	/* If a new process has the leader's number, then the group had ended, and freed it. */
	if (!process->member || kill(process->pid, 0) == 0)
		end_group(process, now);
}

static void launch(void *arg)
{
	struct process *process = arg;
	const struct process_options *options = &process->options;

	if (options->prepare) {
		wpool_blocking_begin();
		options->prepare(options->arg);
		wpool_blocking_end();
	}
	process->pid = process->entry ? spawn_job(options->arguments, options->folder,
						  process->entry, process->pipes)
				      : -EAGAIN;
}

static void launched(void *arg)
{
	struct process *process = arg;
	double timeout = process->options.timeout;

	process->launching = false;
	words_free(process->options.arguments);
	if (process->pid < 0) {
		process->verdict = (struct verdict){.ending = NOT_STARTED, .code = -process->pid};
		release(process);
		return;
	}
	process->deadline = timeout > 0 ? run_clock() + timeout : INFINITY;
	look_at_group(process); /* its SIGCHLD may have come already */
	if (process->stop_wanted)
		process_stop(process);
}

void process_start(struct process *process, const struct process_options *options)
{
	static const struct task_kind kind = {"launch", launch, launched, false};

	*process = (struct process){.launching = true,
				    .options = *options,
				    .entry = guard_take_entry(),
				    .pipes = {-1, -1},
				    .started = run_clock()};
	tasks_submit(options->tasks, &kind, process);
}

static void finish(struct process *process)
{
	struct verdict *verdict = &process->verdict;

	for (int i = 0; i < STREAMS; i++) {
		for (int blocks = 0; blocks < MAX_PIPE_BLOCKS && read_block(process, i); blocks++)
			continue;
		if (process->streams[i].error && verdict_is_success(*verdict))
			*verdict = verdict_with(*verdict, OUTPUT_LOST, process->streams[i].error);
	}
	if (process->entry->start_error)
		*verdict = (struct verdict){.ending = NOT_STARTED,
					    .code = process->entry->start_error};
	release(process);
}

/* After SIGKILL we still wait for the group to end, or a retry could meet its locks. */
static void pass_deadline(struct process *process, double now)
{
	if (!process->stopping) {
		begin_stop(process, TIMED_OUT, 0);
	} else if (process->killed && process->leader_exited) {
		end_group(process, now);
	} else {
		kill(-process->pid, SIGKILL);
		if (!process->leader_exited)
			kill(process->pid, SIGKILL); /* in case it has left its own group */
		process->killed = true;
		process->deadline = now + GROUP_PATIENCE;
	}
}

bool process_update(struct process *process, const struct waiter *waiter)
{
	if (process->launching || !process->entry)
		return !process->launching;
	if (waiter->now >= process->deadline ||
	    (process->leader_exited ? waiter->now >= process->next_look : waiter->child_ended))
		look_at_group(process);
	if (waiter->now >= process->deadline && !process->group_ended)
		pass_deadline(process, waiter->now);
	if (process->storing)
		return false;
	for (int i = 0; i < STREAMS; i++) {
		bool more = process->group_ended || waiter_ready(waiter, process->pipes[i]);

		/* After an exit the second read mostly finds the end, which saves a wait. */
		if (more && read_block(process, i) && process->group_ended)
			read_block(process, i);
	}
	if (process->group_ended &&
	    ((process->pipes[0] < 0 && process->pipes[1] < 0) || waiter->now >= process->deadline))
		finish(process);
	return !process->entry;
}

char *process_take_straggler(struct process *process)
{
	if (!process->leader_exited || process->group_ended || process->told || process->stopping ||
	    run_clock() < process->leader_exited + STRAGGLER_SECONDS)
		return NULL;

	pid_t member = group_survivor(process->pid, 0);

	process->told = member != 0;
	return member ? describe_process(member) : NULL;
}

void process_stop(struct process *process)
{
	process->stop_wanted = true;
	if (process->launching || !process->entry)
		return;
	look_at_group(process); /* a job that has ended already keeps its result */
	begin_stop(process, STOPPED, 0);
}
