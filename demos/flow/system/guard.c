#include "flow/system/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "common/alloc.h"
#include "common/clock.h"
#include "flow/model/model.h"
#include "flow/system/files.h"
#include "flow/system/group.h"

enum {
	WARDS = 2 * MAX_SLOTS, /* a cancelled job may still be dying when its slot is used again */
	REMOVAL_TRIES = 10
};

static struct {
	pid_t pid;
	int lifeline; /* the guard acts when the last copy of this closes */
	struct ward *wards;
	char *scratch, *staging;
	unsigned long names;
} guard;

/* A job that is being killed may still add a file. */
static void remove_folder(const char *folder)
{
	for (int i = 0; folder && i < REMOVAL_TRIES && !remove_tree(folder); i++)
		clock_sleep_until(clock_seconds() + 0.01);
}

static void kill_wards(void)
{
	const struct ward *end = guard.wards + WARDS;
	double deadline = clock_seconds() + GROUP_PATIENCE;

	for (const struct ward *ward = guard.wards; ward < end; ward++)
		if (ward->group > 0)
			kill(-ward->group, SIGKILL);
	for (const struct ward *ward = guard.wards; ward < end; ward++)
		while (ward->group > 0 && clock_seconds() < deadline && group_is_alive(ward->group))
			clock_sleep_until(clock_seconds() + GROUP_LOOK_SECONDS);
}

static _Noreturn void stand_guard(int lifeline, int lock)
{
	char byte;

#ifdef __linux__
	prctl(PR_SET_NAME, "flow-guard"); /* out of reach of `killall wpool-flow` */
#endif
	while (read(lifeline, &byte, 1) < 0 && errno == EINTR)
		continue;
	kill_wards();
	if (lock >= 0)
		close(lock);
	remove_folder(guard.scratch);
	remove_folder(guard.staging);
	_exit(0);
}

static void fork_guard(int lock)
{
	sigset_t all, before;
	int ends[2];

	must(pipe2(ends, O_CLOEXEC) ? -errno : 0, "make a pipe");
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	guard.pid = fork();
	if (guard.pid == 0) {
		close(ends[1]);
		stand_guard(ends[0], lock);
	}
	must(guard.pid < 0 ? -errno : 0, "start a process");
	setpgid(guard.pid, guard.pid); /* a kill of our whole group must miss it */
	sigprocmask(SIG_SETMASK, &before, NULL);
	close(ends[0]);
	guard.lifeline = ends[1];
}

static char *make_folder(const char *parent, const char *prefix)
{
	char *path = xasprintf("%s/%swpool-flow-XXXXXX", parent, prefix);

	if (!mkdtemp(path))
		fail_at(parent, 0, "cannot make a scratch folder here: %s", strerror(errno));
	return path;
}

void guard_start(bool staging, int lock)
{
	const char *temporary = getenv("TMPDIR");

	atexit(guard_stop);
	guard.wards = mmap(NULL, WARDS * sizeof(struct ward), PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (guard.wards == MAP_FAILED)
		fail_out_of_memory();
	guard.scratch = make_folder(temporary && *temporary ? temporary : "/tmp", "");
	guard.staging = staging ? make_folder(".", ".") : NULL;
	fork_guard(lock);
}

void guard_stop(void)
{
	if (guard.pid > 0) {
		close(guard.lifeline);
		waitpid(guard.pid, NULL, 0);
	}
	/* In case the guard never started, or was killed. */
	remove_folder(guard.scratch);
	remove_folder(guard.staging);
	free(guard.scratch);
	free(guard.staging);
	guard.scratch = guard.staging = NULL;
	guard.pid = 0;
}

struct ward *guard_take_ward(void)
{
	for (struct ward *ward = guard.wards; ward < guard.wards + WARDS; ward++) {
		if (!ward->taken) {
			ward->taken = true;
			ward->start_error = 0;
			return ward;
		}
	}
	return NULL;
}

void guard_release_ward(struct ward *ward)
{
	ward->group = 0;
	ward->taken = false;
}

char *guard_scratch_path(void)
{
	return xasprintf("%s/%lu", guard.scratch, guard.names++);
}

char *guard_staging_path(void)
{
	return xasprintf("%s/%lu", guard.staging, guard.names++);
}
