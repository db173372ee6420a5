/* --slots auto: how many jobs to run at once, from samples of the machine. It does no I/O. */
#ifndef FLOW_TUNER_H
#define FLOW_TUNER_H

#include <stdbool.h>
#include <stddef.h>

#include "flow/system/machine.h"

/* Set the first two lines, and zero the rest. */
struct tuner {
	double cores, ceiling, slots;
	struct machine_sample last;
	bool short_of_memory;
	/* Private. */
	double first_free_memory, job_memory;
	double cpu_seconds, seconds; /* of the jobs that ended, the latest counting most */
};

void tuner_note_job(struct tuner *tuner, double cpu_seconds, double seconds);

/* Returns the new number of slots. */
size_t tuner_step(struct tuner *tuner, const struct machine_sample *sample, double running);

#endif
