#include "pool/pool.h"
#include "support/tasks.h"

TestSuite(polling, .timeout = TIMEOUT);

enum {
	WORKERS = 7,
	POLLS = 60000
};

/* Copies the state that the worker really polls with. */
static int copy_poller(wpool_context *context, void *poller)
{
	wp_handle_count_peers(&wp_worker_of(context)->handle);
	*(struct wp_poller *)poller = wp_worker_of(context)->handle.poller;
	return 0;
}

static struct wp_poller poller_of(unsigned worker, wpool_polling rule)
{
	wpool *pool;
	struct wp_poller poller;
	wpool_options options = {sizeof options, .workers = WORKERS, .polling = rule};
	CHECK_OK(wpool_create(&pool, &options));
	wpool_group *group = make_group(pool, NULL);
	CHECK_OK(submit_to(group, worker, copy_poller, &poller));
	FINISH(group, 0);
	CHECK_OK(wpool_destroy(pool));
	return poller;
}

Test(polling, round_robin_asks_the_others_in_order)
{
	for (unsigned self = 0; self < WORKERS; self++) {
		struct wp_poller poller = poller_of(self, WPOOL_POLL_ROUND_ROBIN);
		unsigned expected = wp_poller_next(&poller);
		for (int i = 0; i < 50; i++) {
			expected = (expected + 1) % WORKERS;
			expected = (expected + (expected == self)) % WORKERS;
			CHECK_EQ(wp_poller_next(&poller), expected);
		}
	}
}

Test(polling, random_is_about_uniform_whoever_was_asked_before)
{
	for (unsigned self = 0; self < WORKERS; self++) {
		struct wp_poller poller = poller_of(self, WPOOL_POLL_RANDOM);
		int pairs[WORKERS][WORKERS] = {0}, fair = POLLS / (WORKERS - 1) / (WORKERS - 1);
		unsigned before = wp_poller_next(&poller);
		for (int i = 0; i < POLLS; i++) {
			unsigned peer = wp_poller_next(&poller);
			pairs[before][peer]++;
			before = peer;
		}
		/* A fifth is eight standard deviations. */
		for (unsigned a = 0; a < WORKERS; a++)
			for (unsigned b = 0; b < WORKERS; b++)
				CHECK(a == self || b == self ? pairs[a][b] == 0
							     : pairs[a][b] > fair * 4 / 5 &&
								       pairs[a][b] < fair * 6 / 5);
	}
}
