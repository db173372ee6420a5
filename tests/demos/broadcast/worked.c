/* Known values: those of the manual, and of the papers' definitions on seeded matrices. */
#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "broadcast/study.h"
#include "common/alloc.h"
#include "model.h"

TestSuite(worked, .timeout = 300, .init = pool_setup, .fini = pool_teardown);

static struct random_model model_of(bool symmetric)
{
	return (struct random_model){symmetric, DEFAULT_MESSAGE_BYTES};
}

Test(worked, the_random_matrix_of_three_nodes)
{
	static const int64_t costs[] = {NO_LINK, 8531,  6559,  6916,   NO_LINK,
					17004,   30209, 10266, NO_LINK};
	struct network network = network_random(3, 1, model_of(false));

	cr_assert_arr_eq(network.costs, costs, sizeof costs);
	network_free(&network);
}

Test(worked, park_and_kims_example)
{
	static const int64_t costs[] = {0,   146, 325, 39,  146, 0,   163, 115,
					325, 163, 0,   257, 39,  115, 257, 0};
	static const char *const wanted[] = {
		[FEF] = "0>3 0-39, 3>1 39-154, 1>2 154-317, ",
		[ECEF] = "0>3 0-39, 3>1 39-154, 1>2 154-317, ",
		[LOOKAHEAD] = "0>3 0-39, 3>1 39-154, 1>2 154-317, ",
		[IMPROVED] = "0>3 0-39, 0>1 39-185, 3>2 39-296, ",
		[REFINED] = "0>3 0-39, 0>1 39-185, 3>2 39-296, ",
		[OPTIMUM] = "0>3 0-39, 3>2 39-296, 0>1 39-185, ",
	};
	struct network network = network_new(4);

	memcpy(network.costs, costs, sizeof costs);
	network_prepare(&network);
	for (int id = FEF; id <= OPTIMUM; id++) {
		struct schedule schedule = checked_plan(&network, id);
		char text[128] = "";

		for (const struct transfer *t = schedule.transfers; t < schedule.transfers + 3; t++)
			snprintf(text + strlen(text), sizeof text - strlen(text),
				 "%d>%d %" PRId64 "-%" PRId64 ", ", t->from, t->to, t->start,
				 t->end);
		cr_assert_str_eq(text, wanted[id]);
		schedule_free(&schedule);
	}
	network_free(&network);
}

Test(worked, completion_times_with_seed_1)
{
	static const struct {
		int nodes;
		bool symmetric;
		int64_t completions[OPTIMUM + 1]; /* 0: not known */
	} rows[] = {
		{5, true, {22006, 22006, 22006, 22006, 22006, 22006}},
		{9, true, {36089, 25411, 23741, 68423, 23528, 23528}},
		{20, true, {61448, 29770, 30694, 51298, 28933}},
		{5, false, {18824, 18824, 18824, 22006, 18824, 18824}},
		{9, false, {37070, 25215, 24279, 43480, 23704, 23704}},
		{20, false, {63769, 29678, 29583, 71054, 29376}},
	};

	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		struct network network =
			network_random(rows[i].nodes, 1, model_of(rows[i].symmetric));

		for (int id = FEF; id <= OPTIMUM && rows[i].completions[id]; id++)
			cr_assert_eq(completion_of(&network, id), rows[i].completions[id],
				     "row %zu, %s", i, algorithms[id].name);
		network_free(&network);
	}
}

Test(worked, means_over_lookaheads)
{
	static const struct {
		int nodes;
		bool symmetric;
		size_t matrices;
		double ratios[OPTIMUM + 1]; /* 0: not known */
	} rows[] = {
		{4, true, 500, {1.080, 1.024, 1, 1.171, 0.945, 0.944}},
		{6, true, 500, {1.227, 1.025, 1, 2.064, 0.931, 0.927}},
		{9, true, 500, {1.421, 1.009, 1, 2.718, 0.939, 0.931}},
		{20, true, 50, {1.967, 1.011, 1, 4.097, 0.963}},
		{50, true, 10, {2.734, 1.007, 1, 3.582, 0.975}},
		{4, false, 500, {1.105, 1.042, 1, 1.248, 0.950, 0.947}},
		{6, false, 500, {1.245, 1.035, 1, 1.941, 0.934, 0.929}},
		{9, false, 500, {1.413, 1.017, 1, 2.844, 0.940, 0.930}},
		{20, false, 50, {1.949, 1.013, 1, 3.166, 0.964}},
		{50, false, 10, {2.657, 1.009, 1, 3.971, 0.979}},
	};

	for (size_t i = 0; i < (SANITIZED ? 2 : COUNT_OF(rows)); i++) {
		struct study study = {.nodes = rows[i].nodes,
				      .matrices = rows[i].matrices,
				      .first_seed = 1,
				      .model = model_of(rows[i].symmetric)};

		for (int id = FEF; id <= OPTIMUM; id++)
			study.runs[id] = rows[i].ratios[id] > 0;
		study_run(&study, test_pool());
		for (int id = FEF; id <= OPTIMUM && study.runs[id]; id++)
			cr_assert_float_eq(study_ratio(&study, id).value, rows[i].ratios[id],
					   0.0005, "row %zu, %s", i, algorithms[id].name);
		study_free(&study);
	}
}

Test(worked, annealing_finds_the_optimum_where_the_descent_does_not)
{
	struct network network = network_random(17, 1, model_of(false));

	cr_assert_eq(completion_of(&network, REFINED), 28900);
	cr_assert_eq(completion_of(&network, AUTO), 28195);
	network_free(&network);
}
