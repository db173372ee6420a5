/* One turn of an event loop: sleep until a descriptor is ready, a signal comes or time is up. */
#ifndef FLOW_WAITER_H
#define FLOW_WAITER_H

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it is ready for waiter_reset(). */
struct waiter {
	double now;       /* run_clock() when the wait ended */
	bool child_ended; /* some child may have exited since the last wait */
	/* Private. */
	double deadline;
	struct pollfd *fds;
	size_t count, capacity;
	bool *ready; /* by descriptor */
	size_t ready_count, ready_capacity;
};

/* Make SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP and SIGCHLD end a wait, and SIGPIPE harmless. */
void signals_catch(void);

/* The signal that asked the program to stop, or 0. */
int stop_signal(void);

/* End as if that signal had not been caught, so that a calling shell stops too. */
_Noreturn void die_of_stop_signal(void);

/* Whether SIGTSTP has come, and the call that then stops this process until SIGCONT. */
bool suspension_requested(void);
void suspend_self(void);

/* The clock of the loop's thread, for all its deadlines. It stands while the jobs are suspended. */
double run_clock(void);
void run_clock_pause(bool paused);

void waiter_reset(struct waiter *waiter);
void waiter_add(struct waiter *waiter, int fd, short events);
void waiter_until(struct waiter *waiter, double deadline);
void waiter_wait(struct waiter *waiter);

/* A descriptor may have been reused since the wait, so reading it must not block. */
bool waiter_ready(const struct waiter *waiter, int fd);

void waiter_free(struct waiter *waiter);

#endif
