/* The example that the manual shows. */
#include <criterion/criterion.h>

#include "support/run.h"

TestSuite(example, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

Test(example, uts_counts_the_published_size_of_its_tree)
{
	struct run run = RUN(LAUNCH, "3", UTS, "round-robin");

	cr_assert_eq(run.status, 0, "%s", run.err);
	assert_contains(run.out, "4112897 nodes, ");
}
