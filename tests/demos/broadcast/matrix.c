#include "broadcast/input.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "support/run.h"

TestSuite(matrix, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

/* Each row as "name: cost cost; ", with a dot for no link; or the problem. */
static const char *read_back(const char *text)
{
	static struct problem result;
	struct network network;

	write_file("m.csv", text);
	if (!input_read(&(struct input_options){.tables[TIME].path = "m.csv"}, &network, &result))
		return result.text;
	FILE *out = fmemopen(result.text, sizeof result.text, "w");

	for (int from = 0; from < network.nodes; from++) {
		fprintf(out, "%s%s:", from ? "; " : "", network.names[from]);
		for (int to = 0; to < network.nodes; to++) {
			int64_t cost = link_cost(&network, from, to);

			fprintf(out, " %s", cost == NO_LINK ? "." : time_text(&network, cost).text);
		}
	}
	fclose(out);
	network_free(&network);
	return result.text;
}

static void assert_all_read_as(const char *wanted, const char *const *files)
{
	for (; *files; files++) {
		const char *got = read_back(*files);

		cr_assert_str_eq(got, wanted, "'%s' gives '%s'", *files, got);
	}
}

Test(matrix, bare_costs_as_people_save_them)
{
	assert_all_read_as(
		"0: . 1.5 2; 1: 3 . .; 2: 4 5 .",
		ARGV("0,1.5,2\n3,0,\n4,5,0", "\357\273\2770;1,5;2\r\n3;0;\r\n4;5;0\r\n",
		     "0\t1.5\t2\r3\t0\t\r4\t5\t0\r", ",1.5,2\n3,,\n4,5,\n",
		     "-,1.5,2\n3,-,\n4,5,-\n", "0.1,15e-1,2.00\n3,0.2,\n4,+5,0.3\n",
		     " 0 ,\"1.5\", 2,,\n\n3,0,,,\n,,,,\n4,5,0,,\n",
		     "Delays\n\n0,1.5,2\n3,0,\n4,5,0\n", "Delays,,\n,,\n0,1.5,2\n3,0,\n4,5,0\n",
		     ",0,1,2\n0,0,1.5,2\n1,3,0,\n2,4,5,0\n", "0,1,2\n0,1.5,2\n3,0,\n4,5,0\n"));
}

Test(matrix, names_on_the_top_the_side_or_both)
{
	assert_all_read_as("a: . 1.5 2; b c: 3 . .; é: 4 5 .",
			   ARGV(",a,b c,é\na,0,1.5,2\nb c,3,0,\né,4,5,0\n",
				"from/to;a;b c;é\na;;1,5;2\nb c;3;;\né;4;5;\n",
				"a,b c,é\n0,1.5,2\n3,0,\n4,5,0\n", "a,0,1.5,2\nb c,3,0,\né,4,5,0\n",
				"a,b c,é\na,0,1.5,2\nb c,3,0,\né,4,5,0\n",
				",é,A,B C\na,2,0,1.5\nb c,,3,0\né,0,4,5\n",
				",a,b c,é,Notes,Rack\na,0,1.5,2,,7\nb c,3,0,,new,8\né,4,5,0\n",
				"Delays, in ms\n,a,b c,é\na,0,1.5,2\nb c,3,0,\né,4,5,0\n"));
}

Test(matrix, names_may_be_numbers)
{
	assert_all_read_as("7: . 1; 20: 2 .",
			   ARGV(",7,20\n7,0,1\n20,2,0\n", "id,7,20\n7,,1\n20,2,\n",
				"x,7,20\n7,-,1\n20,2,-\n"));
	assert_all_read_as("1: . 5; 2: 6 .", ARGV("1,2\n0,5\n6,0\n"));
}

Test(matrix, latencies_as_tools_print_them)
{
	assert_all_read_as("0: . 2 9; 1: 2 . 3; 2: 8 3 .",
			   ARGV("Delays (us)\n  0 1 2\n0 1.5 2 9\n1 2 1.5 3\n2 8 3 1.5\n",
				"Measuring idle latencies\n\t\tNuma node\nNuma "
				"node\t0\t1\t2\t\n0\t1\t2\t9\t\n1\t2\t1\t3\t\n2\t8\t3\t1\t\n"));
	assert_all_read_as("0:: . 21; 1:: 22 .",
			   ARGV("node distances:\nnode 0 1\n 0: 10 21\n 1: 22 10\n"));
}

Test(matrix, names_may_look_like_a_header)
{
	assert_all_read_as("source: . 1; target: 2 .",
			   ARGV("Source,source,target\nsource,0,1\ntarget,2,0\n",
				"source,target\nsource,0,1\ntarget,2,0\n"));
}

Test(matrix, a_node_may_have_no_link_onward)
{
	assert_all_read_as("0: . 1 2; 1: . . .; 2: 3 . .",
			   ARGV(",1,2\n,,\n3,,\n", "0,1,2\n,0,\n3,,0\n"));
	assert_all_read_as("a: . 1; b: 1 .", ARGV(",a,b\na,,\nb,1,\n"));
}

Test(matrix, one_node_is_a_network)
{
	assert_all_read_as("0: .", ARGV("0\n", "Run 5\n0\n"));
	assert_all_read_as("a: .", ARGV(",a\na,0\n", "a,0\n"));
}

Test(matrix, decimals_are_exact_while_they_fit_and_else_rounded)
{
	assert_all_read_as("0: . 0.000000001; 1: 123456789.1 .", ARGV("0,1e-9\n123456789.1,0\n"));
	assert_all_read_as("0: . 0.6666666666667; 1: 100000 .",
			   ARGV("0,0.666666666666666629659\n100000,0\n"));
}

Test(matrix, bad_input_names_its_line_and_cause)
{
	static const char *const cases[][2] = {
		{"", "m.csv: there are no rows"},
		{"Run\na\n", "this row holds no values"},
		{"a,b\n", "m.csv:1: the cost is 'b'"},
		{"0,1,2\n1,0,2\n", "m.csv:2: the matrix is not square"},
		{"0,1\n1,0\n2,3\n", "m.csv:3: the matrix is not square"},
		{"0,1,2\n1,0\n2,3,0\n", "m.csv:2: the matrix is not square"},
		{",a,b,c\na,0,1,2\nb,1,0,2\n", "not square"},
		{"0,1\n-1,0\n", "m.csv:2: the cost in column 1 is negative"},
		{"0,1\n1 km,0\n", "m.csv:2: the cost is '1 km', in column 1"},
		{"0,fast\n1,0\n", "m.csv:1: the cost is 'fast', in column 2"},
		{"1,5,6,7,8\n5,1,6,7,8\n", "not square"},
		{"0;1.234\n1;0\n", "m.csv:1: the cost '1.234' is ambiguous"},
		{"0,2e18\n1,0\n", "the cost from '0' to '1' is over the limit"},
		{"0,1e30\n1,0\n", "too great"},
		{"0,1e-50\n1,0\n", "too small"},
		{"0,1e-20\n1e9,0\n", "too small beside the greatest"},
		{",a,b\na,0,1\nc,1,0\n", "m.csv:3: the names differ between top and side"},
		{",a,b,c\na,0,1,2\nb,1,0,n/a\n", "only the top has 'c'"},
		{",5,6\n7,0,1\n8,1,0\n", "only the side has '7', '8'"},
		{",a,a\na,0,1\nb,1,0\n", "m.csv:1: two nodes are named 'a'"},
		{",a,b\na,0,1\na,1,0\n", "m.csv:3: two rows are named 'a'"},
		{",a,b,c\na,0,1,1\n,1,0,1\nc,1,1,0\n", "only the side has ''"},
		{",0,1\n0,,1\n1,1,\n", "could be names or values"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_contains(read_back(cases[i][0]), cases[i][1]);
}

Test(matrix, too_many_nodes_are_refused_at_the_first_row)
{
	size_t cells = MAX_NODES + 2;
	char *row = xcalloc(cells + 1, 2);

	for (size_t i = 0; i < cells; i++)
		memcpy(row + 2 * i, "1,", sizeof "1,");
	assert_contains(read_back(row), "m.csv:1: the table is over the limit of 10000 nodes");
	free(row);
}
