#include "flow/system/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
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
#include "flow/system/waiter.h"

enum {
	ENTRIES =
		2 * MAX_SLOTS, /* a cancelled job may still be dying when its slot is used again */
	REMOVAL_TRIES = 10
};

/* What the guard's process reads. A folder is named here before it is made. */
struct shared {
	struct guard_entry entries[ENTRIES];
	char scratch[PATH_MAX], staging[PATH_MAX];
};

static struct {
	pid_t pid;
	int lifeline; /* the guard acts when the last copy of this closes */
	struct shared *shared;
	atomic_ulong names;
	atomic_bool stopping;
} guard;

/* A job that is being killed may still add a file. */
static void remove_folder(const char *folder)
{
	for (int i = 0; *folder && i < REMOVAL_TRIES && !remove_tree(folder); i++)
		clock_sleep_until(clock_seconds() + 0.01);
}

static void signal_jobs(int number)
{
	for (size_t i = 0; i < ENTRIES; i++) {
		pid_t group = guard.shared->entries[i].group;

		if (group > 0)
			kill(-group, number);
	}
}

static void kill_jobs(void)
{
	const struct guard_entry *end = guard.shared->entries + ENTRIES;
	double deadline = clock_seconds() + GROUP_PATIENCE;

	signal_jobs(SIGKILL);
	for (const struct guard_entry *entry = guard.shared->entries; entry < end; entry++)
		while (entry->group > 0 && clock_seconds() < deadline &&
		       group_survivor(entry->group, 0))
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
	kill_jobs();
	if (lock >= 0)
		close(lock);
	remove_folder(guard.shared->scratch);
	remove_folder(guard.shared->staging);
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

static void make_folder(char path[PATH_MAX], const char *parent, const char *prefix)
{
	char name[PATH_MAX];

	errno = ENAMETOOLONG;
	/* A name that was cut short could be another folder's, which the guard would remove. */
	if (snprintf(name, sizeof(name), "%s/%swpool-flow-XXXXXX", parent, prefix) < PATH_MAX) {
		memcpy(path + 1, name + 1, strlen(name));
		atomic_signal_fence(memory_order_release); /* the guard reads it after our death */
		*path = *name;
		if (mkdtemp(path))
			return;
		*path = '\0';
	}
	fail_at(parent, 0, "cannot make a scratch folder here: %s", strerror(errno));
}

void guard_start(bool staging, int lock)
{
	const char *temporary = getenv("TMPDIR");

	guard.shared = mmap(NULL, sizeof(struct shared), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (guard.shared == MAP_FAILED)
		fail_out_of_memory();
	atexit(guard_stop);
	fork_guard(lock);
	make_folder(guard.shared->scratch, temporary && *temporary ? temporary : "/tmp", "");
	if (staging)
		make_folder(guard.shared->staging, ".", ".");
}

void guard_stop(void)
{
	if (atomic_exchange(&guard.stopping, true) || guard.pid <= 0)
		return;
	close(guard.lifeline);
	waitpid(guard.pid, NULL, 0);
	/* In case the guard was killed. */
	remove_folder(guard.shared->scratch);
	remove_folder(guard.shared->staging);
}

bool guard_is_stopping(void)
{
	return guard.stopping;
}

bool guard_knows_group(pid_t group)
{
	for (size_t i = 0; group > 0 && i < ENTRIES; i++)
		if (guard.shared->entries[i].group == group)
			return true;
	return false;
}

/* SIGSTOP, as a job may catch or ignore SIGTSTP. */
void guard_suspend_jobs(bool suspended)
{
	signal_jobs(suspended ? SIGSTOP : SIGCONT);
	run_clock_pause(suspended);
}

struct guard_entry *guard_take_entry(void)
{
	for (struct guard_entry *entry = guard.shared->entries;
	     entry < guard.shared->entries + ENTRIES; entry++) {
		if (!entry->taken) {
			entry->taken = true;
			entry->start_error = 0;
			return entry;
		}
	}
	return NULL;
}

void guard_release_entry(struct guard_entry *entry)
{
	entry->group = 0;
	entry->taken = false;
}

char *guard_scratch_path(void)
{
	return xasprintf("%s/%lu", guard.shared->scratch, guard.names++);
}

char *guard_staging_path(void)
{
	return xasprintf("%s/%lu", guard.shared->staging, guard.names++);
}
