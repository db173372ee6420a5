/*
 * One pool lent to two libraries: FFTW makes a picture from its spectrum, and libjxl compresses it.
 * They do so on their own threads and then on the pool, and the results are compared.
 */
#include "lend.h"

#include <fftw3.h>
#include <jxl/encode.h>
#include <jxl/thread_parallel_runner.h>
#include <stdio.h>
#include <string.h>

enum {
	SIDE = 600
};

struct picture {
	float pixels[SIDE * SIDE];
	uint8_t packed[SIDE * SIDE];
	size_t packed_size;
};

static void draw(struct picture *picture)
{
	static float spectrum[SIDE * SIDE];
	fftwf_plan plan = fftwf_plan_r2r_2d(SIDE, SIDE, spectrum, picture->pixels, FFTW_REDFT01,
					    FFTW_REDFT01, FFTW_ESTIMATE);
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			spectrum[y * SIDE + x] = (float)((x * 7 + y * y) % 11 - 5) /
						 (float)(200 + 9 * x * x + 9 * y * y);
	spectrum[0] = 0.5F;
	fftwf_execute(plan);
	fftwf_destroy_plan(plan);
}

static bool pack(struct picture *picture, JxlParallelRunner runner, void *threads)
{
	JxlBasicInfo info;
	JxlColorEncoding grey;
	JxlPixelFormat format = {.num_channels = 1, .data_type = JXL_TYPE_FLOAT};
	JxlEncoderInitBasicInfo(&info);
	info.xsize = info.ysize = SIDE;
	info.num_color_channels = 1;
	JxlColorEncodingSetToSRGB(&grey, JXL_TRUE);

	JxlEncoder *encoder = JxlEncoderCreate(NULL);
	if (!encoder)
		return false;
	uint8_t *next = picture->packed;
	size_t room = sizeof picture->packed;
	bool failed = JxlEncoderSetParallelRunner(encoder, runner, threads) ||
		      JxlEncoderSetBasicInfo(encoder, &info) ||
		      JxlEncoderSetColorEncoding(encoder, &grey) ||
		      JxlEncoderAddImageFrame(JxlEncoderFrameSettingsCreate(encoder, NULL), &format,
					      picture->pixels, sizeof picture->pixels);
	JxlEncoderCloseInput(encoder);
	failed = failed || JxlEncoderProcessOutput(encoder, &next, &room);
	JxlEncoderDestroy(encoder);
	picture->packed_size = sizeof picture->packed - room;
	return !failed;
}

int main(void)
{
	static struct picture own, lent;
	wpool *pool;
	if (wpool_create(&pool, NULL) || !fftwf_init_threads())
		return 1;
	fftwf_plan_with_nthreads((int)wpool_workers(pool));

	void *threads = JxlThreadParallelRunnerCreate(NULL, wpool_workers(pool));
	draw(&own);
	bool packed = threads && pack(&own, JxlThreadParallelRunner, threads);
	JxlThreadParallelRunnerDestroy(threads);

	fftwf_threads_set_callback(fftw_on_pool, pool);
	draw(&lent);
	packed = packed && pack(&lent, jxl_on_pool, pool);

	bool same = own.packed_size == lent.packed_size &&
		    memcmp(own.packed, lent.packed, own.packed_size) == 0;
	for (int i = 0; i < SIDE * SIDE; i++)
		same = same && own.pixels[i] == lent.pixels[i];
	puts(!packed ? "libjxl failed"
	     : same  ? "the pictures are the same"
		     : "the pictures differ");
	fftwf_cleanup_threads();
	return wpool_destroy(pool) || !packed || !same;
}
