#include "support/run.h"

#include <criterion/criterion.h>

TestSuite(examples, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

static void assert_prints(struct run run, const char *expected)
{
	cr_assert_eq(run.status, 0, "%s", run.err);
	cr_assert_str_eq(run.out, expected);
}

Test(examples, print_the_right_answers)
{
	assert_prints(RUN(EXAMPLES "first"), "8 squared is 64\n");
	assert_prints(RUN(EXAMPLES "loop"), "78498 primes below 1000000\n");
	assert_prints(RUN(EXAMPLES "sort"), "1000003 of 1000003 numbers in place\n");
	/* Dynamic programming gives the same. */
	assert_prints(RUN(EXAMPLES "knapsack"), "the best load is worth 2400\n");
	assert_prints(RUN(EXAMPLES "plugin_host", EXAMPLES "plugin.so"), "fib(30) is 832040\n");
}

Test(examples, cholesky_is_exact_on_any_number_of_workers)
{
	const char *const counts[] = {"1", "2", "3", "16"};
	for (size_t i = 0; i < 4; i++)
		assert_prints(RUN(EXAMPLES "cholesky", counts[i]),
			      "131328 of 131328 entries are right\n");
}
