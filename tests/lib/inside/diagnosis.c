/*
 * The diagnosis, on figures that were recorded from programs with a planted cause, so that no test
 * depends on timing. `perf/run diagnosis --quick --record` prints new rows.
 */
#include "report/figures.h"
#include "support/pools.h"

TestSuite(diagnosis, .timeout = TIMEOUT);

static const struct recording {
	const char *name;
	enum wp_cause cause;
	struct wp_figures figures;
} recordings[] = {
#include "recordings.inc"
};

Test(diagnosis, names_each_planted_cause)
{
	for (size_t i = 0; i < sizeof recordings / sizeof *recordings; i++) {
		struct wp_diagnosis found = wp_diagnose(&recordings[i].figures);
		cr_assert_eq(found.cause, recordings[i].cause, "%s: cause %d", recordings[i].name,
			     found.cause);
		CHECK(found.percent >= 15 && found.percent <= 100);
	}
}

Test(diagnosis, says_that_an_unused_pool_had_nothing_to_do)
{
	struct wp_figures figures = {.workers = 4, .cpus = 4, .pool.elapsed_ns = 1000000};
	struct wp_diagnosis found = wp_diagnose(&figures);
	CHECK_EQ(found.cause, WP_TOO_LITTLE_WORK);
	CHECK_EQ(found.percent, 100);
}
