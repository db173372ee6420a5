/* What a forked child needs: to know that it is one, without a system call, and a signal mask. */
#ifndef WP_OS_PROCESS_H
#define WP_OS_PROCESS_H

#include <signal.h>
#include <stdbool.h>

/* How many fork(2) calls lie between the loading of the library and this process. */
extern unsigned wp_process_generation __attribute__((visibility("hidden")));

/* False if there was no memory to register with pthread_atfork() when the library was loaded. */
bool wp_new_processes_are_noticed(void);

/* The signals that a child would have blocked if this thread forked now. */
void wp_get_mask_for_children(sigset_t *mask);

/*
 * A worker blocks most signals, and a child would keep that through execve(). So a worker's
 * children get this mask instead, which must outlive the thread.
 */
void wp_thread_become_worker(const sigset_t *mask_for_children);
bool wp_thread_is_worker(void);

#endif
