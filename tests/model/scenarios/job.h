/* A piece of work whose fields are plain, so that a hand-over which orders too little is a race. */
#ifndef MODEL_JOB_H
#define MODEL_JOB_H

#include "checker/model.h"

struct job {
	bool prepared;
	unsigned runs;
};

static inline struct job *job_prepare(struct job *job)
{
	*job = (struct job){.prepared = true};
	return job;
}

static inline void job_run(struct job *job)
{
	model_expect(job->prepared && job->runs == 0);
	job->runs++;
}

static inline void jobs_expect_done(const struct job *jobs, unsigned count)
{
	for (unsigned i = 0; i < count; i++)
		model_expect(jobs[i].runs == 1);
}

#endif
