#include "flow/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "common/clock.h"
#include "flow/system/command.h"
#include "flow/system/group.h"

/* From SIGTERM to SIGKILL. */
static const double STOP_SECONDS = 1;

/* How long what a job left in the background may go on writing to its output. */
static const double LINGER_SECONDS = 0.5;

enum {
	MAX_PIPE_BLOCKS = 16 /* a pipe holds at most 1 MiB */
};

static int null_input(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	return fd;
}

/* The controlling terminal, or -1. */
static int terminal(void)
{
	static int fd = -2;

	if (fd == -2)
		fd = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	return fd;
}

struct birth {
	char **arguments;
	const char *folder;
	int fds[3], terminal;
	struct ward *ward;
};

/*
 * Runs on the parent's memory, so it makes system calls and nothing else. Until it executes, it
 * also holds the guard's lifeline: the guard cannot act before it knows this group.
 */
static _Noreturn void become_job(const struct birth *birth)
{
	bool ready = setpgid(0, 0) == 0;

	birth->ward->group = getpid();
#ifdef __linux__
	prctl(PR_SET_PDEATHSIG, SIGKILL); /* for when the guard is killed along with us */
#endif
	/* A job that prompts must fail. With the terminal, SIGTTIN would stop it for ever. */
	if (birth->terminal >= 0)
		ioctl(birth->terminal, TIOCNOTTY);
	for (int i = 0; i < 3; i++)
		ready = ready && dup2(birth->fds[i], i) == i;
	if (ready && (!birth->folder || chdir(birth->folder) == 0))
		execvp(birth->arguments[0], birth->arguments);
	birth->ward->start_error = errno;
	_exit(127);
}

/* posix_spawn() would tell the guard too late, and fork() would copy a long job list each time. */
__attribute__((noinline)) static pid_t spawn(const struct birth *birth)
{
	pid_t pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): see above */

	if (pid == 0)
		become_job(birth); /* NOLINT(clang-analyzer-unix.Vfork): see above */
	return pid;
}

static void close_pipe(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static bool open_pipe(int *read_end, int *write_end)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return false;
	*read_end = ends[0];
	*write_end = ends[1];
	return fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

static void release(struct process *process)
{
	for (int i = 0; i < STREAMS; i++)
		close_pipe(&process->pipes[i]);
	if (process->ward)
		guard_release_ward(process->ward);
	process->ward = NULL;
	process->pid = 0;
	process->deadline = 0;
}

void process_start(struct process *process, const struct process_options *options)
{
	struct birth birth = {.arguments = command_arguments(options->command, options->item),
			      .folder = options->folder,
			      .fds = {null_input(), -1, -1},
			      .terminal = terminal(),
			      .ward = guard_take_ward()};

	*process = (struct process){
		.pid = -1, .ward = birth.ward, .pipes = {-1, -1}, .started = clock_seconds()};
	process->deadline = options->timeout > 0 ? process->started + options->timeout : INFINITY;
	errno = EAGAIN;
	if (process->ward && open_pipe(&process->pipes[0], &birth.fds[1]) &&
	    open_pipe(&process->pipes[1], &birth.fds[2]))
		process->pid = spawn(&birth);
	if (process->pid < 0) {
		process->verdict = (struct verdict){.ending = NOT_STARTED, .code = errno};
		release(process);
	}
	close_pipe(&birth.fds[1]);
	close_pipe(&birth.fds[2]);
	command_free(birth.arguments);
}

void process_watch(const struct process *process, struct waiter *waiter)
{
	for (int i = 0; process->pid && i < STREAMS; i++)
		if (process->pipes[i] >= 0)
			waiter_add(waiter, process->pipes[i], POLLIN);
	waiter_until(waiter, process->deadline);
}

static void begin_stop(struct process *process, enum ending why, int code)
{
	if (!process->pid || process->stopping || process->leader_exited)
		return;
	process->stopping = true;
	process->verdict = (struct verdict){.ending = why, .code = code};
	process->deadline = clock_seconds() + STOP_SECONDS;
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
		spool_append(&process->streams[stream], block, (size_t)size);
	else if (size == 0)
		close_pipe(&process->pipes[stream]);
	if (process->streams[stream].error)
		begin_stop(process, OUTPUT_LOST, process->streams[stream].error);
	return size > 0;
}

/* The leader is left a zombie, so that its number is still ours when the group is killed. */
static void look_at_leader(struct process *process)
{
	siginfo_t info = {0};

	if (process->leader_exited ||
	    waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	    !info.si_pid)
		return;

	double now = clock_seconds();

	process->leader_exited = true;
	if (!process->stopping) {
		process->verdict.ending = info.si_code == CLD_EXITED ? EXITED : SIGNALLED;
		process->verdict.code = info.si_status;
		process->deadline = now + LINGER_SECONDS;
	}
	process->deadline = fmin(process->deadline, now + STOP_SECONDS);
	process->verdict.seconds = now - process->started;
}

/* Returns whether the group has ended. Until then, a retry could meet its locks. */
static bool end_group(struct process *process, double now)
{
	if (!process->killed) {
		process->killed = now;
		kill(-process->pid, SIGKILL);
		process->ward->group = 0;
		waitpid(process->pid, NULL, 0);
	}
	process->deadline = now + GROUP_LOOK_SECONDS;
	return now > process->killed + GROUP_PATIENCE || !group_is_alive(process->pid);
}

static void finish(struct process *process)
{
	struct verdict *verdict = &process->verdict;

	for (int i = 0; i < STREAMS; i++) {
		for (int blocks = 0; blocks < MAX_PIPE_BLOCKS && read_block(process, i); blocks++)
			continue;
		if (process->streams[i].error && verdict_is_success(*verdict))
			*verdict = (struct verdict){OUTPUT_LOST, process->streams[i].error,
						    verdict->seconds};
	}
	if (process->ward->start_error)
		*verdict = (struct verdict){NOT_STARTED, process->ward->start_error, 0};
	release(process);
}

static void pass_deadline(struct process *process)
{
	if (!process->stopping) {
		begin_stop(process, TIMED_OUT, 0);
		return;
	}
	kill(-process->pid, SIGKILL);
	kill(process->pid, SIGKILL); /* in case it has left its own group */
	process->deadline = INFINITY;
}

bool process_update(struct process *process, const struct waiter *waiter)
{
	if (!process->pid)
		return true;
	for (int i = 0; i < STREAMS; i++)
		if (waiter_ready(waiter, process->pipes[i]))
			read_block(process, i);
	if (waiter->child_ended || waiter->now >= process->deadline)
		look_at_leader(process);

	bool due = waiter->now >= process->deadline;

	bool silent = process->pipes[0] < 0 && process->pipes[1] < 0;

	if (due && !process->leader_exited)
		pass_deadline(process);
	else if (process->leader_exited && (due || silent) && end_group(process, waiter->now))
		finish(process);
	return !process->pid;
}

void process_stop(struct process *process)
{
	if (process->pid)
		look_at_leader(process); /* a job that has ended already keeps its result */
	begin_stop(process, STOPPED, 0);
}
