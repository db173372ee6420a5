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
	assert_reads("g.csv", ",V1,V2,V3\nA,0,5,0\nB,0,0,2\nC,9,0,0\n", named);
	assert_reads("g.csv", ",0,1\n0,0,5\n1,3,0\n", "2: 0>1 5, 1>0 3");
	assert_reads("g.txt", "0 5 inf\ninf 0 2\n9 inf 0\n", "3: 1>2 5, 2>3 2, 3>1 9");
	assert_reads("g.csv", ",5,,\n,,,\n9,,,\n,,,\n", "4: 1>2 5, 3>1 9");
}

Test(matrices, zeros_are_arcs_only_beside_another_way_to_write_none)
{
	const char *zeros = ",A,B\nA,0,0\nB,3,0\n", *mixed = ",A,B\nA,0,0\nB,inf,0\n";

	assert_reads("g.csv", zeros, "2: B>A 3");
	assert_remark("g.csv", zeros, "taken for no arc; --zeros arcs");
	assert_reads("g.csv", mixed, "2: A>B 0");
	assert_remark("g.csv", mixed, "taken for an arc");
	assert_reads_with((struct graph_options){.zeros = ZEROS_ARCS}, "g.csv", zeros,
			  "2: A>B 0, B>A 3");
	assert_reads_with((struct graph_options){.zeros = ZEROS_NONE}, "g.csv", mixed, "2:");
	assert_remark("g.csv", ",A,B\nA,0,4\nB,3,0\n", NULL);
	assert_remark("g.csv", ",A,B\nA,,\nB,3,\n", "only one half");
}

Test(matrices, an_edge_list_that_happens_to_be_square_stays_one)
{
	assert_reads("g.csv", "1,2,3\n2,3,5\n3,1,4\n", "3: 1>2 3, 2>3 5, 3>1 4");
	assert_reads("g.txt", "0 1\n1 0\n", "2: 0>1 1, 1>0 1");
	assert_reads("g.txt", "0 1 4\n1 0 3\n1 2 0\n", "3: 0>1 4, 1>0 3, 1>2 0");
	assert_remark("g.txt", "0 1 4\n1 0 3\n1 2 0\n", "--format matrix");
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
	assert_reads("g.csv", text, "g.csv:29: the matrix has 29 rows and 30 columns");
}

Test(matrices, faults_are_named)
{
	assert_reads("g.csv", ",A,B,C\nA,0,1,2\nB,1,0,2\n", "g.csv:3: the matrix has 2 rows");
	assert_reads("g.csv", ",A,B\nA,0,1\nB,nan,0\n", "g.csv:3: the weight is 'nan'");
	assert_reads("g.csv", ",A,B\nA,0,1\nA,1,0\n", "g.csv:3: found the row 'A'");
	assert_reads("g.csv", ",A,B\nA,0,1\nB,1,0\nTotal,1,1\n", "g.csv:4: too many rows");
	assert_reads("g.csv", ",A,A\nA,0,1\nA,1,0\n", "g.csv:1: 'A' comes twice");
	assert_reads_with(as_matrix, "g.txt", "0 1\n1\n", "g.txt:2: the row has 1 cells");
	assert_reads_with(as_matrix, "g.txt", "0 1\n1 0\n1 1\n", "g.txt:3: too many rows");
}
