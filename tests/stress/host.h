/* What a trial's pool finds around it: an allocator, hooks, and a system of random abilities. */
#ifndef STRESS_HOST_H
#define STRESS_HOST_H

#include "trial.h"

/* Chooses the surroundings, and sets the callbacks among the options. */
void host_prepare(wpool_options *options, uint64_t *random);

/* Expects that all memory has come back, and that each worker that started has stopped. */
void host_check_all_returned(void);

/* What the pools have from the allocator, if the options name one. */
long host_bytes_held(void);

/* Whether allocations and start hooks fail now and then in this trial. */
bool host_is_failing(void);

/* Whether the process-wide barrier stops working at some point of this trial. */
bool host_withdraws_barrier(void);

/* Whether the host's failures explain this result of a call. */
bool host_caused(int error);

/* Expects the index and the data that belong to the calling thread, worker or guest. */
void host_check_worker(int index, const void *data);

#endif
