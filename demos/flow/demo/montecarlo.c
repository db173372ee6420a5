/* Pi, from the share of random points in a square that fall within its quarter circle. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/alloc.h"
#include "common/json.h"
#include "common/random.h"
#include "flow/demo/demo.h"

enum {
	LEAST_POINTS = 20000, /* batches are unequal, so that their order matters */
	MOST_POINTS = 400000,
	REQUEST_BYTES = 16 /* a seed and a count */
};

/* What speed 1 means: so little that a busy core can still play several fast slots on time. */
static const double POINTS_PER_SECOND = 2.5e6;

struct batch {
	uint64_t random, points, hits;
};

struct montecarlo {
	size_t count;
	struct batch batches[];
};

static void *create(size_t count, uint64_t seed, struct workload *workload)
{
	struct montecarlo *state = xcalloc(1, sizeof(*state) + count * sizeof(struct batch));

	state->count = count;
	*workload = (struct workload){xmalloc(count, sizeof(struct job)), count};
	for (size_t job = 0; job < count; job++) {
		struct batch *batch = &state->batches[job];

		batch->random = random_stream(seed, job);
		batch->points =
			LEAST_POINTS + random_below(&batch->random, MOST_POINTS - LEAST_POINTS);
		workload->jobs[job] =
			(struct job){.work = (double)batch->points / POINTS_PER_SECOND,
				     .bytes = {REQUEST_BYTES, sizeof(batch->hits)}};
	}
	return state;
}

static double compute(const void *state, size_t job, void *result)
{
	const struct batch *batch = &((const struct montecarlo *)state)->batches[job];
	uint64_t random = batch->random, points = batch->points, hits = 0;

	for (uint64_t i = 0; i < points; i++) {
		double x = random_unit(&random), y = random_unit(&random);

		hits += x * x + y * y < 1;
	}
	memcpy(result, &hits, sizeof(hits));
	return (double)points / POINTS_PER_SECOND;
}

static void accept_batch(void *state, size_t job, const void *result)
{
	memcpy(&((struct montecarlo *)state)->batches[job].hits, result, sizeof(uint64_t));
}

static void write_csv(const void *arg, FILE *file)
{
	const struct montecarlo *state = arg;

	fputs("batch,points,hits\n", file);
	for (size_t i = 0; i < state->count; i++)
		fprintf(file, "%zu,%" PRIu64 ",%" PRIu64 "\n", i + 1, state->batches[i].points,
			state->batches[i].hits);
}

static void describe(const void *arg, json_t *json, FILE *text)
{
	const struct montecarlo *state = arg;
	uint64_t points = 0, hits = 0;

	for (size_t i = 0; i < state->count; i++) {
		points += state->batches[i].points;
		hits += state->batches[i].hits;
	}

	double share = (double)hits / (double)points;
	double error = 4 * sqrt(share * (1 - share) / (double)points);

	json_object_set_new(json, "estimate", json_number(4 * share));
	json_object_set_new(json, "standard_error", json_number(error));
	json_object_set_new(json, "points", json_unsigned(points));
	if (text)
		fprintf(text, "pi           %.6f, standard error %.6f, from %" PRIu64 " points\n",
			4 * share, error, points);
}

const struct demo_kind montecarlo_kind = {.name = "montecarlo",
					  .default_size = 160,
					  .max_size = 1000000,
					  .create = create,
					  .result_bytes = sizeof(uint64_t),
					  .compute = compute,
					  .accept = accept_batch,
					  .write = write_csv,
					  .describe = describe};
