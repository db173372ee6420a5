/* A build without MPI. */
#include <criterion/criterion.h>

#include "support/run.h"

TestSuite(absent, .timeout = 60, .init = scratch_enter, .fini = scratch_leave);

Test(absent, wpool_moore_says_so)
{
	assert_refused(RUN(PROGRAM, "--mpi", "--generate=path:3"), "this build has no MPI");
}
