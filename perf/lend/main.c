/* FFTW and libjxl on a lent pool, beside their own threads. */
#include "examples/lend.h"
#include "harness.h"

#include <fftw3.h>
#include <jxl/encode.h>
#include <jxl/thread_parallel_runner.h>
#include <stdio.h>
#include <unistd.h>

enum {
	MOST_SIDE = 1024,
	PIXELS = MOST_SIDE * MOST_SIDE
};

static _Alignas(64) float input[PIXELS], output[PIXELS];
static uint8_t packed[4 * PIXELS];
static int side;
static fftwf_plan plan;

static uint64_t hash_of(const void *bytes, size_t size)
{
	uint64_t hash = 0;
	for (size_t i = 0; i < size; i++)
		hash = hash * 31 + ((const uint8_t *)bytes)[i];
	return hash;
}

/* The other contender's threads must have stopped spinning. */
static void start_after_rest(perf_trial *trial)
{
	usleep(5000);
	perf_start(trial);
}

static bool transform(void *pool, perf_trial *trial)
{
	fftwf_threads_set_callback(pool ? fftw_on_pool : NULL, pool);
	start_after_rest(trial);
	for (int pixels = 0; pixels < 4 * MOST_SIDE * side; pixels += side * side)
		fftwf_execute(plan);
	perf_stop(trial);
	trial->answer = hash_of(output, (size_t)side * (size_t)side * sizeof *output);
	return true;
}

struct threads {
	JxlParallelRunner runner;
	void *arg;
};

static bool encode(void *arg, perf_trial *trial)
{
	const struct threads *threads = arg;
	JxlBasicInfo info;
	JxlColorEncoding grey;
	JxlPixelFormat format = {.num_channels = 1, .data_type = JXL_TYPE_FLOAT};
	JxlEncoderInitBasicInfo(&info);
	info.xsize = info.ysize = (uint32_t)side;
	info.num_color_channels = 1;
	JxlColorEncodingSetToSRGB(&grey, JXL_TRUE);
	uint8_t *next = packed;
	size_t room = sizeof packed;

	start_after_rest(trial);
	JxlEncoder *encoder = JxlEncoderCreate(NULL);
	if (!encoder)
		return false;
	bool failed = JxlEncoderSetParallelRunner(encoder, threads->runner, threads->arg) ||
		      JxlEncoderSetBasicInfo(encoder, &info) ||
		      JxlEncoderSetColorEncoding(encoder, &grey) ||
		      JxlEncoderAddImageFrame(JxlEncoderFrameSettingsCreate(encoder, NULL), &format,
					      input, (size_t)side * (size_t)side * sizeof *input);
	JxlEncoderCloseInput(encoder);
	failed = failed || JxlEncoderProcessOutput(encoder, &next, &room);
	JxlEncoderDestroy(encoder);
	perf_stop(trial);
	trial->answer = hash_of(packed, sizeof packed - room);
	return !failed;
}

static void compare(perf_harness *harness, const char *library,
		    bool (*run)(void *arg, perf_trial *trial), void *own, void *lent)
{
	char row[32];
	snprintf(row, sizeof row, "%s-%d", library, side);
	perf_contender both[] = {{.name = "own threads", .run = run, .arg = own},
				 {.name = "lent pool", .run = run, .arg = lent}};
	if (perf_compare(harness, row, PERF_SECONDS, both, 2))
		perf_target(harness, "time over its own threads'", perf_ratio(&both[1], &both[0]),
			    PERF_AT_MOST, 1.05);
}

int main(int argc, char **argv)
{
	perf_harness harness;
	perf_init(&harness, argc, argv, NULL, NULL);
	wpool *pool;
	if (wpool_create(&pool, NULL) || !fftwf_init_threads())
		return 1;
	fftwf_plan_with_nthreads((int)wpool_workers(pool));
	struct threads own = {JxlThreadParallelRunner,
			      JxlThreadParallelRunnerCreate(NULL, wpool_workers(pool))};
	for (int i = 0; i < PIXELS; i++)
		input[i] = (float)((i % MOST_SIDE) * (i / MOST_SIDE) % 4099) / 4099;

	for (side = 256; side <= (harness.quick ? 256 : MOST_SIDE); side *= 4) {
		plan = fftwf_plan_r2r_2d(side, side, input, output, FFTW_REDFT10, FFTW_REDFT10,
					 FFTW_ESTIMATE);
		compare(&harness, "fftw", transform, NULL, pool);
		fftwf_destroy_plan(plan);
		compare(&harness, "libjxl", encode, &own, &(struct threads){jxl_on_pool, pool});
	}
	JxlThreadParallelRunnerDestroy(own.arg);
	fftwf_cleanup_threads();
	return wpool_destroy(pool) || perf_finish(&harness);
}
