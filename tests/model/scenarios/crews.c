/* A crew's helpers take offers, come late, leave for other work and come back. */
#include "pool.h"

enum {
	JOBS = 24,
	MOST_WORKERS = 4
};

struct loop {
	unsigned most;
	wpool_group
		*mail; /* if set, iterations send workers mail, for which a helper leaves at once */
	struct job jobs[JOBS];
	unsigned threads[MOST_WORKERS]; /* each participant's, plus one */
};

static int do_nothing(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	return 0;
}

static void run_job(size_t index, unsigned participant, void *arg)
{
	struct loop *loop = arg;
	model_expect(participant < loop->most);
	unsigned *thread = &loop->threads[participant];
	model_expect(*thread == 0 || *thread == model_this_thread() + 1);
	*thread = model_this_thread() + 1;
	if (loop->mail && model_choose(4) == 0)
		submit_to(loop->mail, (int)model_choose(loop->most), do_nothing, NULL);
	if (model_choose(2))
		model_dawdle();
	job_run(&loop->jobs[index]);
}

/* The loop is freed at once, so a helper that enters it too late is caught. */
static void run_loop(wpool *pool, unsigned most, wpool_group *mail)
{
	struct loop *loop = model_allocate(sizeof *loop, 0);
	unsigned count = 2 + model_choose(JOBS - 1);
	loop->most = most;
	loop->mail = mail;
	for (unsigned i = 0; i < count; i++)
		job_prepare(&loop->jobs[i]);
	wpool_apply_limited(pool, most, count, run_job, loop);
	jobs_expect_done(loop->jobs, count);
	model_release(loop);
}

static wpool *start_pool_for_loops(unsigned workers)
{
	wpool_options options = choose_options(workers);
	options.no_guests = model_choose(4) == 0;
	return start_pool(options);
}

/* The seats differ from one loop to the next, and so does the tree that they form. */
MODEL_SCENARIO(crew_serves_loops_of_changing_size, 1500)
{
	wpool *pool = start_pool_for_loops(MOST_WORKERS);
	for (int i = 0; i < 3; i++)
		run_loop(pool, 2 + model_choose(MOST_WORKERS - 1), NULL);
	end_pool(pool);
}

/* A helper that leaves may have pieces in its range, and no other thread may take its seat. */
MODEL_SCENARIO(crew_lets_a_helper_leave_and_come_back, 4000)
{
	unsigned workers = 2 + model_choose(2);
	wpool *pool = start_pool_for_loops(workers);
	wpool_group *mail = start_group(pool, NULL);
	unsigned interrupter = model_start(interrupt, pool);
	for (int i = 0; i < 2; i++)
		run_loop(pool, workers, mail);
	model_join(interrupter);
	end_group(mail);
	end_pool(pool);
}
