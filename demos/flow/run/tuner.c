/*
 * A job more is worth starting while a core is idle, unless jobs queue for a lock or memory would
 * run out. That needs no job to end, so it also works for a few long ones. Too many slots cost far
 * less than too few, so the number rises quickly and falls slowly.
 */
#include "flow/run/tuner.h"

#include <math.h>

#include "flow/model/model.h"

/* Shares of the cores: idle enough to grow; and what our jobs may claim from other programs. */
static const double IDLE_SHARE = 0.08, OWN_SHARE = 0.25;

/* Threads that wait for each CPU, beyond which more only take up memory and caches. */
static const double CROWDED = 4;

static const double MEMORY_RESERVE = 0.1;
static const double FADING = 0.9; /* of old figures, with each step */

void tuner_note_job(struct tuner *tuner, double cpu_seconds, double seconds)
{
	tuner->cpu_seconds += cpu_seconds;
	tuner->seconds += seconds;
}

static double slots_for_cpus(const struct tuner *tuner, const struct machine_sample *sample,
			     double running)
{
	double busy = (sample->busy_seconds - tuner->last.busy_seconds) /
		      (sample->time - tuner->last.time);
	double own = tuner->seconds > 0 ? running * tuner->cpu_seconds / tuner->seconds : busy;
	double slots = tuner->slots, cores = tuner->cores;

	/* Sleeping jobs may end first and mislead, so it must also be true that few want a CPU. */
	if (own < OWN_SHARE * cores && sample->runnable < CROWDED + running / cores / 8)
		busy = own;
	if (busy < (1 - IDLE_SHARE) * cores)
		return running < 0.75 * slots ? slots
					      : ceil(slots * cores / greater(busy, cores / 2));
	return sample->runnable > CROWDED && own >= OWN_SHARE * cores
		       ? greater(floor(0.9 * slots), lesser(slots, cores))
		       : slots;
}

/* Only half of what is spare is given out at a time, as new jobs will soon take more. */
static double slots_for_memory(struct tuner *tuner, const struct machine_sample *sample,
			       double running)
{
	double reserve = lesser(MEMORY_RESERVE * sample->memory, tuner->first_free_memory / 2);
	double spare = sample->free_memory - reserve;
	double taken = (tuner->first_free_memory - sample->free_memory) / greater(running, 1);

	tuner->job_memory = greater(greater(taken, FADING * tuner->job_memory), 1);
	tuner->short_of_memory = spare < 0;
	if (!sample->memory)
		return INFINITY;
	if (spare < 0)
		return floor(0.75 * running);
	return greater(tuner->slots, running + floor(spare / 2 / tuner->job_memory));
}

size_t tuner_step(struct tuner *tuner, const struct machine_sample *sample, double running)
{
	if (!tuner->first_free_memory)
		tuner->first_free_memory = tuner->last.free_memory;

	double slots = lesser(slots_for_cpus(tuner, sample, running),
			      slots_for_memory(tuner, sample, running));

	/* A few waiters keep a lock in use; more only wait. */
	if (sample->lock_waiters > 0)
		slots = lesser(slots, greater(running - sample->lock_waiters, 1) +
					      greater(tuner->cores, running / 8));
	tuner->slots = greater(lesser(slots, tuner->ceiling), 1);
	tuner->last = *sample;
	tuner->cpu_seconds *= FADING;
	tuner->seconds *= FADING;
	return (size_t)tuner->slots;
}
