/* wpool-moore --mpi as a user runs it, beside one process. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "common/alloc.h"
#include "support/run.h"

#define ALONE(...) RUN(PROGRAM, __VA_ARGS__)
#define ON_RANKS(ranks, ...) RUN(LAUNCH, ranks, PROGRAM, "--mpi", __VA_ARGS__)

/* The tables are alone.csv and ranks.csv. Returns the result of the ranks. */
#define SOLVE_BOTH_WAYS(ranks, ...)                                     \
	same_answer(ALONE(__VA_ARGS__, "--json", "--output=alone.csv"), \
		    ON_RANKS(ranks, __VA_ARGS__, "--json", "--output=ranks.csv", "--verify"))

TestSuite(moore, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

static json_t *same_answer(struct run alone, struct run on_ranks)
{
	static const char *const keys[] = {"vertices",     "arcs",         "source", "reached",
					   "distance_sum", "distance_max", "exact"};
	json_t *expected = run_json(alone, 0), *result = run_json(on_ranks, 0);

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		cr_assert(json_equal(json_object_get(result, keys[i]),
				     json_object_get(expected, keys[i])),
			  "%s differs:\n%s%s", keys[i], alone.out, on_ranks.out);
	if (json_object_get(expected, "path"))
		cr_assert(json_equal(json_object_get(result, "path"),
				     json_object_get(expected, "path")));
	cr_assert_str_eq(on_ranks.err, alone.err);
	return result;
}

/* For graphs in which no two paths tie. */
static void assert_same_tables(void)
{
	cr_assert_str_eq(read_file("ranks.csv"), read_file("alone.csv"));
}

Test(moore, one_to_four_ranks_give_the_answer_of_one_process)
{
	for (char ranks[] = "1"; *ranks <= '4'; ++*ranks) {
		json_t *result = SOLVE_BOTH_WAYS(ranks, "--generate=grid:40x30", "--source=611",
						 "--target=1200", "--workers=2");

		assert_same_tables();
		cr_assert_str_eq(string_at(result, "algorithm"), "owner");
		cr_assert_eq(number_at(result, "ranks"), *ranks - '0');
		cr_assert_eq(number_at(result, "workers"), 2 * (*ranks - '0'));
		cr_assert_eq(number_at(json_object_get(result, "traffic"), "offers") > 0,
			     *ranks > '1');
	}
}

Test(moore, hubs_and_cycles_of_zero_weight)
{
	SOLVE_BOTH_WAYS("3", "--generate=kron:10", "--weights=0..3");
}

Test(moore, negative_arcs)
{
	SOLVE_BOTH_WAYS("3", "--generate=grid:30x30", "--potential=50000", "--target=900");
	assert_same_tables();
}

Test(moore, names_and_decimals_on_more_ranks_than_need_be)
{
	write_file("roads.csv",
		   "From;To;km\nKöln;Liège;125,5\nLiège;Gent;155\nKöln;Gent;290\nOslo;Köln;1\n");
	SOLVE_BOTH_WAYS("4", "roads.csv", "--target=Oslo");
	assert_same_tables();
}

/* 1 -> 2 -> ... -> 200, and one more arc. */
static void write_chain(const char *weight, const char *last_arc)
{
	FILE *file = fopen("chain.gr", "w");

	cr_assert_not_null(file);
	fputs("p sp 200 200\n", file);
	for (int tail = 1; tail < 200; tail++)
		fprintf(file, "a %d %d %s\n", tail, tail + 1, weight);
	fprintf(file, "a %s\n", last_arc);
	cr_assert_eq(fclose(file), 0);
}

Test(moore, sums_that_outgrow_32_bits_far_from_the_source)
{
	write_chain("30000000", "200 1 1");
	cr_assert_eq(number_at(SOLVE_BOTH_WAYS("2", "chain.gr"), "distance_max"), 199 * 3e7);
	assert_same_tables();
}

Test(moore, a_negative_cycle_through_every_rank_is_bad_news)
{
	write_chain("1", "200 10 -191");

	json_t *result = run_json(ON_RANKS("3", "chain.gr", "--json", "--verify"), 1);
	json_t *cycle = json_object_get(result, "negative_cycle");

	cr_assert_eq(number_at(result, "cycle_weight"), -1);
	cr_assert_eq(json_array_size(cycle), 191);
	cr_assert(json_equal(cycle, json_object_get(run_json(ALONE("chain.gr", "--json"), 1),
						    "negative_cycle")));
}

Test(moore, one_rank_prints)
{
	struct run run = ON_RANKS("3", "--generate=path:100", "--weights=2..2");
	const char *line = strstr(run.out, "distances  sum 9900, greatest 198\n");

	cr_assert_eq(run.status, 0);
	cr_assert_not_null(line);
	cr_assert_null(strstr(line + 1, "distances"));
}

Test(moore, bad_input_ends_every_rank_with_one_message)
{
	write_chain("1", "200 10 nan");
	assert_refused(ON_RANKS("3", "chain.gr"), "chain.gr:201: ");
	assert_refused(ON_RANKS("3", "chain.gr", "--algorithm=fifo"), "leave out --algorithm");
	assert_refused(ON_RANKS("2", "-"), "only one rank could read this");
}

Test(moore, a_failed_write_ends_every_rank)
{
	assert_refused(ON_RANKS("3", "--generate=grid:50x50", "--output=/dev/full"), "/dev/full");
}

Test(moore, a_worker_that_fails_ends_the_job_without_calling_mpi)
{
	struct run run = RUN(LAUNCH, "2", FAILING_WORKER);

	cr_assert_eq(run.status, 2);
	assert_contains(run.err, "out of memory");
	cr_assert_null(strstr(run.err, "called MPI_Abort"), "%s", run.err);
}

Test(moore, zones_hold_in_either_direction)
{
	write_file("g.tntp", "<NUMBER OF NODES> 4\n<FIRST THRU NODE> 3\n<NUMBER OF LINKS> 4\n"
			     "1 3 9 9 1\n3 2 9 9 1\n2 4 9 9 1\n3 4 9 9 9\n");
	cr_assert_eq(number_at(SOLVE_BOTH_WAYS("3", "g.tntp"), "distance_max"), 10);
	cr_assert_eq(
		number_at(SOLVE_BOTH_WAYS("2", "g.tntp", "--reverse", "--source=4", "--target=1"),
			  "target_distance"),
		10);
}

/* After the colon, mpiexec starts a rank with other arguments: another machine's file. */
Test(moore, a_file_that_one_machine_lacks_or_has_otherwise)
{
	write_file("here.txt", "a b 1\n");
	assert_refused(ON_RANKS("1", "here.txt", ":", "-n", "1", PROGRAM, "--mpi", "there.txt"),
		       "(on rank 1)");
	write_file("there.txt", "a b 1\nb c 1\n");
	assert_refused(ON_RANKS("1", "here.txt", ":", "-n", "1", PROGRAM, "--mpi", "there.txt"),
		       "the ranks read different graphs");
}
