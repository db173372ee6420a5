#include "flow/system/waiter.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/clock.h"

static const double LONGEST_WAIT = 3600;

/* A handler writes to this pipe, so that a signal just before poll() is not slept through. */
static int wake_pipe[2] = {-1, -1};

/* Atomic, as a job runs the handler on our memory if a signal reaches it before it executes. */
static atomic_int stop_requested;
static atomic_bool suspend_requested;

static double paused_at, paused_seconds; /* paused_at is 0 while the clock runs */

static void on_signal(int number)
{
	int saved = errno;

	if (number == SIGTSTP)
		suspend_requested = true;
	else if (number != SIGCHLD && number != SIGPIPE)
		stop_requested = number;
	if (write(wake_pipe[1], "", 1) < 0) {
		/* The pipe is full, which wakes the loop as well. */
	}
	errno = saved;
}

/* Handlers, unlike ignored or blocked signals, are not passed on to jobs. */
void signals_catch(void)
{
	static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCHLD, SIGPIPE};
	struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_NOCLDSTOP | SA_RESTART};
	struct sigaction before;
	sigset_t none;

	must(pipe2(wake_pipe, O_CLOEXEC | O_NONBLOCK) ? -errno : 0, "make a pipe");
	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		bool may_ignore =
			numbers[i] == SIGHUP || numbers[i] == SIGTSTP; /* as under nohup */

		sigaction(numbers[i], NULL, &before);
		if (!may_ignore || before.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

int stop_signal(void)
{
	return stop_requested;
}

void die_of_stop_signal(void)
{
	fflush(NULL);
	sigaction(stop_requested, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
	raise(stop_requested);
	_exit(128 + stop_requested);
}

bool suspension_requested(void)
{
	return suspend_requested;
}

void suspend_self(void)
{
	struct sigaction handler;

	suspend_requested = false;
	sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &handler);
	raise(SIGTSTP);
	sigaction(SIGTSTP, &handler, NULL);
}

double run_clock(void)
{
	return (paused_at ? paused_at : clock_seconds()) - paused_seconds;
}

void run_clock_pause(bool paused)
{
	if (paused_at)
		paused_seconds += clock_seconds() - paused_at;
	paused_at = paused ? clock_seconds() : 0;
}

void waiter_reset(struct waiter *waiter)
{
	for (size_t i = 0; i < waiter->count; i++)
		waiter->ready[waiter->fds[i].fd] = false;
	waiter->count = 0;
	waiter->deadline = INFINITY;
	waiter_add(waiter, wake_pipe[0], POLLIN);
}

void waiter_add(struct waiter *waiter, int fd, short events)
{
	waiter->fds =
		xgrow(waiter->fds, &waiter->capacity, waiter->count + 1, sizeof(*waiter->fds));
	waiter->fds[waiter->count++] = (struct pollfd){.fd = fd, .events = events};
	waiter->ready = xgrow(waiter->ready, &waiter->ready_capacity, (size_t)fd + 1, sizeof(bool));
	while (waiter->ready_count <= (size_t)fd)
		waiter->ready[waiter->ready_count++] = false;
}

void waiter_until(struct waiter *waiter, double deadline)
{
	waiter->deadline = fmin(waiter->deadline, deadline);
}

void waiter_wait(struct waiter *waiter)
{
	double seconds = fmin(fmax(waiter->deadline - run_clock(), 0), LONGEST_WAIT);
	int found = poll(waiter->fds, waiter->count, (int)ceil(seconds * 1000));
	char wakes[256];

	if (found < 0 && errno != EINTR)
		fail("cannot wait for jobs: %s", strerror(errno));
	for (size_t i = 0; found > 0 && i < waiter->count; i++)
		waiter->ready[waiter->fds[i].fd] |= waiter->fds[i].revents != 0;
	waiter->child_ended = (found < 0 || waiter->ready[wake_pipe[0]]) &&
			      read(wake_pipe[0], wakes, sizeof(wakes)) > 0;
	waiter->now = run_clock();
}

bool waiter_ready(const struct waiter *waiter, int fd)
{
	return fd >= 0 && (size_t)fd < waiter->ready_count && waiter->ready[fd];
}

void waiter_free(struct waiter *waiter)
{
	free(waiter->fds);
	free(waiter->ready);
}
