/* The hooks through which FFTW and libjxl run on a pool, and start no threads of their own. */
#ifndef LEND_H
#define LEND_H

#include <workpool/workpool.h>

#include <jxl/parallel_runner.h>

struct fftw_jobs {
	void *(*work)(char *);
	char *data;
	size_t size;
};

static inline void run_fftw_job(size_t index, unsigned participant, void *arg)
{
	(void)participant;
	const struct fftw_jobs *jobs = arg;
	jobs->work(jobs->data + index * jobs->size);
}

/* For fftw_threads_set_callback(). It has no way to report a failure, and its jobs call it too. */
static inline void fftw_on_pool(void *(*work)(char *), char *data, size_t size, int count,
				void *pool)
{
	wpool_apply(pool, (size_t)count, run_fftw_job, &(struct fftw_jobs){work, data, size});
}

struct jxl_jobs {
	JxlParallelRunFunction work;
	void *data;
	uint32_t first;
};

static inline void run_jxl_job(size_t index, unsigned participant, void *arg)
{
	const struct jxl_jobs *jobs = arg;
	jobs->work(jobs->data, jobs->first + (uint32_t)index, participant);
}

/* For JxlEncoderSetParallelRunner() and its decoder's twin. init() makes each thread's scratch. */
static inline JxlParallelRetCode jxl_on_pool(void *pool, void *data, JxlParallelRunInit init,
					     JxlParallelRunFunction work, uint32_t first,
					     uint32_t end)
{
	JxlParallelRetCode error = init(data, wpool_max_workers(pool));
	if (!error)
		wpool_apply(pool, end - first, run_jxl_job, &(struct jxl_jobs){work, data, first});
	return error;
}

#endif
