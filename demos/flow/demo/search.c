/*
 * A search for weak periodic pulses in blocks of noise, as for pulsars. A block is folded at each
 * trial period: samples of the same phase are added up, so pulses grow faster than noise. A block
 * is a megabyte and its result a few bytes, so this demo is bound by sending.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/json.h"
#include "common/random.h"
#include "flow/demo/demo.h"

enum {
	SAMPLES = 1 << 20, /* of one byte */
	FIRST_PERIOD = 200,
	PERIODS = 24,
	WIDTH = FIRST_PERIOD + PERIODS,
	PULSE = 16 /* a fifth of the noise's deviation */
};

/* Noise is uniform over a byte. */
static const double NOISE_MEAN = 127.5, NOISE_DEVIATION = 73.9;

/* What speed 1 means: so little that a busy core can still play several fast slots on time. */
static const double SAMPLES_PER_SECOND = 8e6;

struct peak {
	double sigmas; /* above the mean of noise */
	size_t period, phase;
};

struct search {
	uint64_t seed;
	size_t count, signal_block; /* only the generator knows where the signal is */
	struct peak signal, peaks[];
};

static void *create(size_t count, uint64_t seed, struct workload *workload)
{
	struct search *search = xcalloc(1, sizeof(*search) + count * sizeof(struct peak));
	uint64_t random = random_stream(seed, count);

	search->seed = seed;
	search->count = count;
	search->signal_block = random_below(&random, count);
	search->signal.period = FIRST_PERIOD + random_below(&random, PERIODS);
	search->signal.phase = random_below(&random, search->signal.period);
	*workload = (struct workload){xmalloc(count, sizeof(struct job)), count};
	for (size_t job = 0; job < count; job++)
		workload->jobs[job] = (struct job){.work = SAMPLES / SAMPLES_PER_SECOND,
						   .bytes = {SAMPLES, sizeof(struct peak)}};
	return search;
}

static void generate(const struct search *search, size_t block, uint8_t *samples)
{
	uint64_t random = random_stream(search->seed, block);

	for (size_t i = 0; i < SAMPLES; i += sizeof(uint64_t)) {
		uint64_t bits = random_next(&random);

		for (size_t k = 0; k < sizeof(bits); k++)
			samples[i + k] = (uint8_t)(bits >> 8 * k);
	}
	if (block != search->signal_block)
		return;
	for (size_t i = search->signal.phase; i < SAMPLES; i += search->signal.period)
		samples[i] = samples[i] > UINT8_MAX - PULSE ? UINT8_MAX : samples[i] + PULSE;
}

static struct peak fold(const uint8_t *samples, size_t period)
{
	uint32_t sums[WIDTH] = {0};
	size_t turns = (SAMPLES - WIDTH) / period, best = 0;

	/* A fixed width lets the compiler add many samples at once. Sums past the period are
	 * unused. */
	for (const uint8_t *turn = samples; turn < samples + turns * period; turn += period)
		for (size_t phase = 0; phase < WIDTH; phase++)
			sums[phase] += turn[phase];
	for (size_t phase = 1; phase < period; phase++)
		if (sums[phase] > sums[best])
			best = phase;
	return (struct peak){(sums[best] - NOISE_MEAN * (double)turns) /
				     (NOISE_DEVIATION * sqrt((double)turns)),
			     period, best};
}

static double compute(const void *state, size_t block, void *result)
{
	uint8_t *samples = xmalloc(SAMPLES, 1);
	struct peak best = {.sigmas = -INFINITY};

	generate(state, block, samples);
	for (size_t period = FIRST_PERIOD; period < FIRST_PERIOD + PERIODS; period++) {
		struct peak peak = fold(samples, period);

		if (peak.sigmas > best.sigmas)
			best = peak;
	}
	free(samples);
	memcpy(result, &best, sizeof(best));
	return SAMPLES / SAMPLES_PER_SECOND;
}

static void accept_peak(void *state, size_t block, const void *result)
{
	memcpy(&((struct search *)state)->peaks[block], result, sizeof(struct peak));
}

static void write_csv(const void *state, FILE *file)
{
	const struct search *search = state;

	fputs("block,period,phase,sigmas\n", file);
	for (size_t i = 0; i < search->count; i++)
		fprintf(file, "%zu,%zu,%zu,%.2f\n", i + 1, search->peaks[i].period,
			search->peaks[i].phase, search->peaks[i].sigmas);
}

static json_t *place_json(size_t block, const struct peak *peak)
{
	return json_pack("{so so so}", "block", json_unsigned(block + 1), "period",
			 json_unsigned(peak->period), "phase", json_unsigned(peak->phase));
}

static void describe(const void *state, json_t *json, FILE *text)
{
	const struct search *search = state;
	const struct peak *best = search->peaks;

	for (size_t i = 1; i < search->count; i++)
		if (search->peaks[i].sigmas > best->sigmas)
			best = &search->peaks[i];

	size_t block = (size_t)(best - search->peaks);

	json_object_set_new(json, "found", place_json(block, best));
	json_object_set_new(json, "planted", place_json(search->signal_block, &search->signal));
	json_object_set_new(json, "sigmas", json_number(best->sigmas));
	if (text)
		fprintf(text, "signal       block %zu, period %zu, %.1f sigma above the noise\n",
			block + 1, best->period, best->sigmas);
}

const struct demo_kind search_kind = {.name = "search",
				      .default_size = 64,
				      .max_size = 1000000,
				      .create = create,
				      .result_bytes = sizeof(struct peak),
				      .compute = compute,
				      .accept = accept_peak,
				      .write = write_csv,
				      .describe = describe};
