/* Elections held inside the test's own process. Anything unexpected fails the test. */
#ifndef ELECT_TEST_FIXTURE_H
#define ELECT_TEST_FIXTURE_H

#include <criterion/criterion.h>

#include "run/check.h"

/* End each with wpool_destroy(engine.pool). */
struct engine thread_engine(uint32_t most_processes);
struct engine pool_engine(unsigned workers, wpool_topology topology);

/* With a budget that nothing reaches, and no faults. uids is NULL for an anonymous algorithm. */
struct election election_on(const struct algorithm *algorithm, const struct network *network,
			    const uint64_t *uids);

/* From text such as "1 / 0 2 / 1", with paired ports. The caller frees it. */
struct network paired_network(const char *text);

struct result {
	struct outcome outcome;
	struct judgement judgement;
};

/* Admit, run and judge. */
struct result hold(struct election *election, const struct engine *engine);
void result_free(struct result *result);

/* Assert that the judge found nothing wrong. */
void assert_passed(const struct election *election, const struct result *result);

/* The first position with that verdict, or -1. */
int first_with(const struct election *election, const struct result *result, enum verdict verdict);

/* Make *digest depend on every event of the election, and on their order. */
void digest_events(struct election *election, uint64_t *digest);

size_t occurrences(const char *text, const char *words);

#endif
