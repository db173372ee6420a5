/* Telling a forked child from the process that made a pool, without a system call. */
#ifndef WP_OS_PROCESS_H
#define WP_OS_PROCESS_H

#include <stdbool.h>

/* How many fork(2) calls lie between the loading of the library and this process. */
extern unsigned wp_process_generation __attribute__((visibility("hidden")));

/* False if there was no memory to register with pthread_atfork() when the library was loaded. */
bool wp_new_processes_are_noticed(void);

#endif
