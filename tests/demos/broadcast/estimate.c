#include "broadcast/estimate.h"

#include <criterion/criterion.h>
#include <math.h>

#include "common/alloc.h"

TestSuite(estimate, .timeout = 300);

Test(estimate, a_margin_is_students_quantile_times_the_standard_error)
{
	static const struct {
		size_t count;
		double quantile;
	} cases[] = {{2, 12.706}, {3, 4.303},  {4, 3.182},   {5, 2.776},
		     {10, 2.262}, {31, 2.042}, {1001, 1.962}};
	/* One sample of 1 among zeros: the mean and the standard error are both 1 / count. */
	static const double samples[1001] = {1};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct estimate mean = estimate_mean(samples, cases[i].count);

		cr_assert_float_eq(mean.value * (double)cases[i].count, 1, 1e-12);
		cr_assert_float_eq(mean.margin * (double)cases[i].count, cases[i].quantile, 0.0005);
	}
	cr_assert(isnan(estimate_mean(samples, 1).margin));
}

Test(estimate, what_a_pair_shares_does_not_widen_a_ratios_interval)
{
	static const double bases[] = {10, 20, 60}, doubled[] = {20, 40, 120},
			    noisy[] = {21, 39, 120};
	struct estimate exact = estimate_ratio(doubled, bases, 3),
			rough = estimate_ratio(noisy, bases, 3);

	cr_assert(exact.value == 2 && exact.margin == 0 && rough.value == 2);
	cr_assert_float_eq(rough.margin, 4.303 / sqrt(3) / 30, 1e-4);
}
