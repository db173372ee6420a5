#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

#include "common/alloc.h"
#include "fixtures.h"
#include "flow/schedule/scheduler.h"

/* One node is far slower than it seems, so that jobs are moved and copied. */
static void write_platform(void)
{
	scratch_enter();
	write_file("p.json", "{\"return_rate\": 2e7, \"nodes\": [{\"speed\": 20, \"slots\": 2}, "
			     "{\"speed\": 1, \"assumed_speed\": 40}]}");
}

TestSuite(demo, .init = write_platform, .fini = scratch_leave, .timeout = 90);

static void same_under_every_policy(const char *demo, const char *size, const char *key)
{
	double plain =
		number_at(run_json(FLOW("demo", demo, size, "--workers=1", "--json"), 0), key);

	for (enum policy policy = POLICY_RR; policy < POLICIES; policy++) {
		struct run run = FLOW("demo", demo, size, "--platform=p.json", "--json", "--policy",
				      policy_names[policy], policy % 2 ? NULL : "--copies");

		cr_assert_eq(number_at(run_json(run, 0), key), plain, "%s", policy_names[policy]);
	}
}

Test(demo, picture_does_not_depend_on_the_policy)
{
	same_under_every_policy("julia", "--size=150", "checksum");
}

Test(demo, estimate_does_not_depend_on_the_policy)
{
	same_under_every_policy("montecarlo", "--size=6", "estimate");
}

/* The set is the same when turned by half a circle, which misplaced tiles would spoil. */
Test(demo, png_holds_the_whole_julia_set)
{
	json_t *json = run_json(FLOW("demo", "julia", "--size=200", "--json", "-o", "j.png"), 0);
	png_image image = {.version = PNG_IMAGE_VERSION};

	cr_assert(png_image_begin_read_from_file(&image, "j.png"));
	cr_assert(image.width == 200 && image.height == 125 && image.format == PNG_FORMAT_RGB);

	size_t count = (size_t)image.width * image.height, unlike = 0, bright = 0;
	unsigned char *pixels = xmalloc(count, 3);

	cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
	cr_assert_eq((double)crc32_z(0, pixels, 3 * count), number_at(json, "checksum"));
	for (size_t i = 0; i < count; i++) {
		unlike += pixels[3 * i + 1] != pixels[3 * (count - 1 - i) + 1];
		bright += pixels[3 * i + 1] > 128;
	}
	free(pixels);
	cr_assert_eq(unlike, 0);
	cr_assert(bright > count / 50 && bright < count / 2);
}

Test(demo, estimate_is_near_pi_and_follows_the_seed)
{
	json_t *first =
		run_json(FLOW("demo", "montecarlo", "--size=5", "--json", "-o", "b.csv"), 0);
	json_t *second = run_json(FLOW("demo", "montecarlo", "--size=5", "--json", "--seed=2"), 0);

	cr_assert_lt(number_at(first, "standard_error"), 0.01);
	cr_assert_float_eq(number_at(first, "estimate"), M_PI,
			   4 * number_at(first, "standard_error"));
	cr_assert_neq(number_at(first, "estimate"), number_at(second, "estimate"));
	cr_assert_eq(count_lines("b.csv"), 1 + 5);
}

/* However fast or slow the machine is, it cannot beat the throttle. */
Test(demo, throttle_holds_back_links_and_slots)
{
	write_file("link.json", "{\"send_rate\": 1000, \"nodes\": [{\"speed\": 100}]}");
	write_file("slot.json", "{\"nodes\": [{\"speed\": 0.4}]}");

	json_t *json = run_json(FLOW("demo", "montecarlo", "--size=2", "--platform=link.json",
				     "--input-bytes=100", "--json", "--gantt=g.svg"),
				0);

	cr_assert_geq(number_at(json, "makespan"), 0.2);
	cr_assert_str_eq(string_at(json_object_get(json, "simulated"), "bottleneck"), "send");
	read_svg("g.svg");
	json = run_json(FLOW("demo", "montecarlo", "--size=1", "--platform=slot.json", "--json"),
			0);
	cr_assert_geq(number_at(json, "makespan") + 1e-9, number_at(json, "points") / 2.5e6 / 0.4);
}

Test(demo, bad_usage_is_refused)
{
	assert_refused(FLOW("demo"), "julia, montecarlo or search");
	assert_refused(FLOW("demo", "julia", "--size=0"), "--size");
	assert_refused(FLOW("demo", "julia", "--platform=p.json", "--workers=2"), "--workers");
	assert_refused(FLOW("demo", "julia", "--output=-", "--json"), "standard output");
}

Test(demo, full_disk_is_named_with_the_file)
{
	assert_refused(FLOW("demo", "julia", "--size=300", "-o", "/dev/full"),
		       "/dev/full: cannot write: No space left on device");
}

Test(demo, search_finds_the_planted_signal_and_is_bound_by_sending)
{
	write_file("link.json", "{\"send_rate\": 2e7, \"nodes\": [{\"slots\": 2, \"speed\": 4}]}");

	json_t *first =
		run_json(FLOW("demo", "search", "--size=5", "--platform=link.json", "--json"), 0);
	json_t *second = run_json(
		FLOW("demo", "search", "--size=3", "--seed=2", "--json", "-o", "b.csv"), 0);

	cr_assert(json_equal(json_object_get(first, "found"), json_object_get(first, "planted")));
	cr_assert(json_equal(json_object_get(second, "found"), json_object_get(second, "planted")));
	cr_assert_not(
		json_equal(json_object_get(first, "found"), json_object_get(second, "found")));
	cr_assert_str_eq(string_at(json_object_get(first, "simulated"), "bottleneck"), "send");
	cr_assert_eq(count_lines("b.csv"), 1 + 3);
}
