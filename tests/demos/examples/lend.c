#include "../../../demos/examples/lend.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <fftw3.h>

TestSuite(lend, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

enum {
	POINTS = 1 << 16
};

Test(lend, both_libraries_give_the_same_output_as_on_their_own_threads)
{
	struct run run = RUN(EXAMPLES "lend");
	cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
	cr_assert_str_eq(run.out, "the pictures are the same\n");
}

static int transform_once_cancelled(wpool_context *context, void *plan)
{
	wpool_group_cancel(wpool_group_of(context));
	fftwf_execute(plan);
	return 0;
}

Test(lend, a_transform_is_whole_though_the_calling_task_is_cancelled)
{
	static fftwf_complex impulse[POINTS] = {{1}}, flat[POINTS];
	wpool *pool;
	wpool_group *group;
	cr_assert_eq(wpool_create(&pool, NULL), 0);
	cr_assert_eq(wpool_group_create(&group, pool, NULL), 0);
	cr_assert(fftwf_init_threads());
	fftwf_threads_set_callback(fftw_on_pool, pool);
	fftwf_plan_with_nthreads(8);
	fftwf_plan plan = fftwf_plan_dft_1d(POINTS, impulse, flat, FFTW_FORWARD, FFTW_ESTIMATE);

	cr_assert_eq(wpool_submit(group, transform_once_cancelled, plan), 0);
	cr_assert_eq(wpool_group_wait(group), -ECANCELED);
	int right = 0;
	for (int i = 0; i < POINTS; i++)
		right += flat[i][0] == 1 && flat[i][1] == 0;
	cr_assert_eq(right, POINTS);
	fftwf_destroy_plan(plan);
	fftwf_cleanup_threads();
	wpool_group_destroy(group);
	cr_assert_eq(wpool_destroy(pool), 0);
}
