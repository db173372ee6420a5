#include "flow/system/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static struct {
	int null_input, terminal; /* the controlling one, or -1 */
	struct rlimit open_files;
	bool limit_raised;
} shared;

size_t spawn_prepare(size_t wanted, size_t spare)
{
	size_t unused = 0;
	rlim_t fd = 0;

	shared.null_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
	shared.terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (getrlimit(RLIMIT_NOFILE, &shared.open_files) != 0)
		return wanted;
	for (; unused < STREAMS * wanted + spare && fd < shared.open_files.rlim_max; fd++)
		unused += fcntl((int)fd, F_GETFD) < 0;
	shared.limit_raised =
		fd > shared.open_files.rlim_cur &&
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){fd, shared.open_files.rlim_max}) == 0;
	return unused > spare + STREAMS ? (unused - spare) / STREAMS : 1;
}

struct child {
	char **arguments;
	const char *folder;
	int fds[3];
	struct guard_entry *entry;
	sigset_t no_signals;
};

/*
 * Runs on the parent's memory, so it makes system calls and nothing else. Until it executes, it
 * also holds the guard's lifeline: the guard cannot act before it knows this group.
 */
static _Noreturn void become_job(const struct child *child)
{
	bool ready = setpgid(0, 0) == 0 && !guard_is_stopping();

	child->entry->group = getpid();
#ifdef __linux__
	prctl(PR_SET_PDEATHSIG, SIGKILL); /* for when the guard is killed along with us */
#endif
	/* A job that prompts must fail. With the terminal, SIGTTIN would stop it for ever. */
	if (shared.terminal >= 0)
		ioctl(shared.terminal, TIOCNOTTY);
	for (int i = 0; i < 3; i++)
		ready = ready && dup2(child->fds[i], i) == i;
	if (shared.limit_raised)
		setrlimit(RLIMIT_NOFILE, &shared.open_files);
	sigprocmask(SIG_SETMASK, &child->no_signals, NULL); /* a pool's workers block them */
	if (ready && (!child->folder || chdir(child->folder) == 0))
		execvp(child->arguments[0], child->arguments);
	child->entry->start_error = errno;
	_exit(127);
}

/* posix_spawn() would tell the guard too late, and fork() would copy a long job list each time. */
__attribute__((noinline)) static pid_t spawn(const struct child *child)
{
	pid_t pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): see above */

	if (pid == 0)
		become_job(child); /* NOLINT(clang-analyzer-unix.Vfork): see above */
	return pid;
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

pid_t spawn_job(char **arguments, const char *folder, struct guard_entry *entry, int pipes[STREAMS])
{
	struct child child = {.arguments = arguments,
			      .folder = folder,
			      .fds = {shared.null_input, -1, -1},
			      .entry = entry};
	pid_t pid = -1;

	sigemptyset(&child.no_signals);
	if (open_pipe(&pipes[0], &child.fds[1]) && open_pipe(&pipes[1], &child.fds[2]))
		pid = spawn(&child);
	if (pid < 0)
		pid = -errno;
	for (int i = 1; i < 3; i++)
		if (child.fds[i] >= 0)
			close(child.fds[i]);
	return pid;
}
