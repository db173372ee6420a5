/* A Julia set, in square tiles. A tile's cost is estimated from a few of its pixels. */
#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "common/alloc.h"
#include "common/json.h"
#include "flow/demo/demo.h"

enum {
	TILE = 64,
	CHANNELS = 3,
	TILE_BYTES = TILE * TILE * CHANNELS,
	REQUEST_BYTES = 64, /* a tile's place, the constant and the limit */
	MAX_ITERATIONS = 1000,
	SAMPLES = 4 /* along each side of a tile */
};

/* The set of z -> z^2 + c, over this width of the plane. */
static const double C_REAL = -0.8, C_IMAGINARY = 0.156, SPAN = 3.3;

/* What speed 1 means: so little that a busy core can still play several fast slots on time. */
static const double ITERATIONS_PER_SECOND = 4e6;

struct julia {
	size_t width, height, columns;
	unsigned char pixels[];
};

static unsigned escape_time(const struct julia *julia, size_t x, size_t y)
{
	double step = SPAN / (double)julia->width;
	double real = ((double)x + 0.5 - (double)julia->width / 2) * step;
	double imaginary = ((double)julia->height / 2 - (double)y - 0.5) * step;
	unsigned count = 1;

	for (; count < MAX_ITERATIONS && real * real + imaginary * imaginary < 4; count++) {
		double next = real * real - imaginary * imaginary + C_REAL;

		imaginary = 2 * real * imaginary + C_IMAGINARY;
		real = next;
	}
	return count;
}

/* From night blue through orange to white. */
static void paint(unsigned char *pixel, unsigned count)
{
	double shade = sqrt((double)count / MAX_ITERATIONS);

	pixel[0] = (unsigned char)(255 * lesser(2.6 * shade * shade + 0.6 * shade, 1));
	pixel[1] = (unsigned char)(255 * lesser(1.15 * shade, 1));
	pixel[2] =
		(unsigned char)(255 *
				lesser(0.12 + 2.4 * shade * pow(1 - shade, 3) + pow(shade, 4), 1));
}

struct tile {
	size_t left, top, width, height;
};

static struct tile tile_of(const struct julia *julia, size_t job)
{
	struct tile tile = {job % julia->columns * TILE, job / julia->columns * TILE, TILE, TILE};

	if (tile.left + TILE > julia->width)
		tile.width = julia->width - tile.left;
	if (tile.top + TILE > julia->height)
		tile.height = julia->height - tile.top;
	return tile;
}

static struct job estimate(const struct julia *julia, struct tile tile)
{
	double pixels = (double)(tile.width * tile.height), iterations = 0;

	for (size_t row = 0; row < SAMPLES; row++)
		for (size_t column = 0; column < SAMPLES; column++)
			iterations += escape_time(
				julia, tile.left + (2 * column + 1) * tile.width / SAMPLES / 2,
				tile.top + (2 * row + 1) * tile.height / SAMPLES / 2);
	return (struct job){.work = iterations / SAMPLES / SAMPLES * pixels / ITERATIONS_PER_SECOND,
			    .bytes = {REQUEST_BYTES, pixels * CHANNELS}};
}

static void *create(size_t width, uint64_t seed, struct workload *workload)
{
	size_t height = (width * 5 + 7) / 8;
	struct julia *julia = xcalloc(1, sizeof(*julia) + width * height * CHANNELS);

	(void)seed;
	julia->width = width;
	julia->height = height;
	julia->columns = (width + TILE - 1) / TILE;
	workload->count = julia->columns * ((height + TILE - 1) / TILE);
	workload->jobs = xmalloc(workload->count, sizeof(struct job));
	for (size_t job = 0; job < workload->count; job++)
		workload->jobs[job] = estimate(julia, tile_of(julia, job));
	return julia;
}

static double compute(const void *state, size_t job, void *result)
{
	struct tile tile = tile_of(state, job);
	unsigned char *pixel = result;
	double iterations = 0;

	for (size_t y = 0; y < tile.height; y++) {
		for (size_t x = 0; x < tile.width; x++, pixel += CHANNELS) {
			unsigned count = escape_time(state, tile.left + x, tile.top + y);

			paint(pixel, count);
			iterations += count;
		}
	}
	return iterations / ITERATIONS_PER_SECOND;
}

static void accept_tile(void *state, size_t job, const void *result)
{
	struct julia *julia = state;
	struct tile tile = tile_of(julia, job);
	size_t row_bytes = tile.width * CHANNELS;

	for (size_t y = 0; y < tile.height; y++)
		memcpy(julia->pixels + ((tile.top + y) * julia->width + tile.left) * CHANNELS,
		       (const unsigned char *)result + y * row_bytes, row_bytes);
}

static void write_png(const void *state, FILE *file)
{
	const struct julia *julia = state;
	png_image image = {.version = PNG_IMAGE_VERSION,
			   .width = (png_uint_32)julia->width,
			   .height = (png_uint_32)julia->height,
			   .format = PNG_FORMAT_RGB};

	/* For a failed write, output_close() names the file and the cause. */
	if (!png_image_write_to_stdio(&image, file, 0, julia->pixels, 0, NULL) && !ferror(file))
		fail("cannot write the picture: %s", image.message);
}

static void describe(const void *state, json_t *json, FILE *text)
{
	const struct julia *julia = state;
	unsigned long check = crc32_z(0, julia->pixels, julia->width * julia->height * CHANNELS);

	json_object_set_new(json, "width", json_unsigned(julia->width));
	json_object_set_new(json, "height", json_unsigned(julia->height));
	json_object_set_new(json, "checksum", json_unsigned(check));
	if (text)
		fprintf(text, "picture      %zu by %zu pixels, checksum %lu\n", julia->width,
			julia->height, check);
}

const struct demo_kind julia_kind = {.name = "julia",
				     .default_output = "julia.png",
				     .default_size = 1024,
				     .max_size = 16384,
				     .create = create,
				     .result_bytes = TILE_BYTES,
				     .compute = compute,
				     .accept = accept_tile,
				     .write = write_png,
				     .describe = describe};
