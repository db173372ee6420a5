#include <criterion/criterion.h>
#include <stdio.h>

#include "describe.h"
#include "support/run.h"

static const struct graph_options as_matrix = {.format = GRAPH_MATRIX};

TestSuite(matrices, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

Test(matrices, names_may_stand_above_beside_both_or_nowhere)
{
	const char *named = "3: A>B 5, B>C 2, C>A 9";

	assert_reads("g.csv", "city,A,B,C\nA,0,5,0\nB,0,0,2\nC,9,0,0\n", named);
	assert_reads("g.csv", "Distances\n;A;B;C\nC;9;;\nA;;5;Inf\nB;-;NA;2\n", named);
	assert_reads("g.txt", "  A B C\nA 0 5 0\nB 0 0 2\nC 9 0 0\n", named);
	assert_reads("g.csv", "A,B,C\n0,5,0\n0,0,2\n9,0,0\n", named);
	assert_reads("g.csv", "A,0,5,0\nB,0,0,2\nC,9,0,0\n", named);
	assert_reads("g.csv", ",a,b,c\nA,0,5,0\nB,0,0,2\nC,9,0,0\n", named);
	assert_reads("g.csv", ",V1,V2,V3\nA,0,5,0\nB,0,0,2\nC,9,0,0\n", named);
	assert_reads("g.csv", ",0,1\n0,0,5\n1,3,0\n", "2: 0>1 5, 1>0 3");
	assert_reads("g.txt", "0 5 inf\ninf 0 2\n9 inf 0\n", "3: 1>2 5, 2>3 2, 3>1 9");
	assert_reads("g.csv", ",5,,\n,,,\n9,,,\n,,,\n", "4: 1>2 5, 3>1 9");
}

Test(matrices, a_diagonal_without_numbers_is_no_corner)
{
	const char *all = "3: 1>2 5, 1>3 9, 2>1 5, 2>3 2, 3>1 9, 3>2 2";

	assert_reads("g.csv", "inf,5,9\n5,inf,2\n9,2,inf\n", all);
	assert_reads("g.txt", "- 5 9\n5 - 2\n9 2 -\n", all);
	assert_reads("g.csv", ",5,9\n5,,2\n9,2,\n", all);
	assert_reads("g.csv", ",1,2,3\n1,,5,9\n2,5,,2\n3,9,2,\n", all);
	assert_reads("g.csv", ",1,2\n1,,3\n2,3,\n",
		     "g.csv:1: the top and the side could be names or values");
}

Test(matrices, zeros_are_no_arcs_unless_something_else_marks_none)
{
	const char *zeros = ",A,B\nA,0,0\nB,3,0\n", *mixed = ",A,B\nA,0,0\nB,NA,0\n";

	assert_reads("g.csv", zeros, "2: B>A 3");
	assert_reads("g.csv", mixed, "g.csv:2: a cell off the diagonal is zero, though others");
	assert_reads(
		"g.txt",
		"0 1 2 3 4 5\n6 0 6 6 6 6\n6 6 0 6 6 6\n6 6 6 0 6 6\n6 6 6 6 0 6\n6 6 6 6 0 0\n",
		"g.txt:6: a cell off the diagonal is zero, though few are");
	assert_reads_with((struct graph_options){.links.zeros = ZEROS_ARCS}, "g.csv", mixed,
			  "2: A>B 0");
	assert_reads_with((struct graph_options){.links.zeros = ZEROS_NONE}, "g.csv", mixed, "2:");
	assert_remark("g.csv", ",A,B\nA,0,4\nB,3,0\n", NULL);
}

Test(matrices, any_value_may_mean_no_arc)
{
	const char *text = ",A,B,C\nA,0,4,-1\nB,-1.0,0,2\nC,5,6,0\n";
	struct graph_options options = {0};

	assert_reads("g.csv", text, "g.csv:3: some cells are -1; add --no-link -1");
	no_link_add(&options.links, "");
	assert_reads_with(options, "g.csv", text, "3: A>B 4, A>C -1, B>A -1, B>C 2, C>A 5, C>B 6");
	no_link_add(&options.links, "-1,6");
	assert_reads_with(options, "g.csv", text, "3: A>B 4, B>C 2, C>A 5");
}

Test(matrices, a_triangle_stays_as_it_is)
{
	assert_reads("g.txt", "0\n5 0\n9 2 0\n", "3: 2>1 5, 3>1 9, 3>2 2");
	assert_reads("g.md", "| | A | B |\n|-|-|-|\n| A | | 3 |\n| B | | |\n", "2: A>B 3");
	assert_remark("g.csv", ",A,B\nA,,\nB,3,\n", "only one half");
}

Test(matrices, an_edge_list_that_happens_to_be_square_stays_one)
{
	assert_reads("g.csv", "1,2,3\n2,3,5\n3,1,4\n", "3: 1>2 3, 2>3 5, 3>1 4");
	assert_reads("g.txt", "0 1\n1 0\n", "2: 0>1 1, 1>0 1");
	assert_reads("g.txt", "0 1 4\n1 0 3\n1 2 0\n",
		     "g.txt:1: the table is square; add --format");
	assert_reads("g.csv", "from,to,km\n0,1,4\n1,0,3\n1,2,0\n", "3: 0>1 4, 1>0 3, 1>2 0");
	assert_reads_with(as_matrix, "g.txt", "0 2\n3 4\n", "2: 1>2 2, 2>1 3, 2>2 4");
	assert_reads_with((struct graph_options){.format = GRAPH_EDGES}, "g.txt",
			  "0 5 9\n5 0 2\n9 2 0\n", "4: 0>5 9, 5>0 2, 9>2 0");
}

Test(matrices, one_with_more_rows_than_are_sampled_is_read_whole)
{
	char text[30 * 61 + 1] = "", *at = text;

	for (int row = 0; row < 30; row++)
		for (int column = 0; column < 30; column++)
			at += sprintf(at, "%d%c", row == 29 && column == 28,
				      column < 29 ? ',' : '\n');
	assert_reads("g.csv", text, "30: 30>29 1");
	at[-60] = '\0';
	assert_reads("g.csv", text, "g.csv:29: the matrix is not square: it has 29 rows");
}

Test(matrices, faults_are_named)
{
	assert_reads("g.csv", ",A,B,C\nA,0,1,2\nB,1,0,2\n",
		     "g.csv:1: the matrix is not square, and");
	assert_reads("g.csv", ",A,B\nA,0,1\nB,far,0\n", "g.csv:3: the weight is 'far'");
	assert_reads("g.csv", ",A,B\nA,0,1\nA,1,0\n", "g.csv:3: two rows are named 'A'");
	assert_reads("g.csv", ",A,B\nA,0,1\nB,1,0\nTotal,1,1\n",
		     "g.csv:4: the matrix is not square");
	assert_reads("g.csv", ",A,A\nA,0,1\nA,1,0\n", "g.csv:1: two nodes are named 'A'");
	assert_reads_with(as_matrix, "g.txt", "0 1\n1\n",
			  "g.txt:2: the matrix is not square: this row");
	assert_reads_with(as_matrix, "g.txt", "0 1\n1 0\n1 1\n",
			  "g.txt:3: the matrix is not square");
}
