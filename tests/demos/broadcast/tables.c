/* Tables other than a plain matrix of times, and the options that say how to read them. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "broadcast/network.h"
#include "common/alloc.h"
#include "support/run.h"

TestSuite(tables, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

/* Every table that gives CHAIN has A to B at 30.5, B to C at 20, and A to C at 90. */
#define CHAIN "from,to,start,end\nA,B,0,30.5\nB,C,30.5,50.5\n"
#define RATES "Gbit/s,A,B,C\nA,,10,0.1\nB,10,,10\nC,0.1,10,\n"
#define RATES_CHAIN "from,to,start,end\nA,B,0,0.8\nB,C,0.8,1.6\n"

struct example {
	const char *table;
	const char *remark; /* words that standard error has; NULL: nothing but the summary */
	const char *flags[4];
};

static struct run plan(const struct example *example)
{
	write_file("t.txt", example->table);
	return RUN(PROGRAM, "plan", "--output=-", example->flags[0] ? example->flags[0] : "t.txt",
		   example->flags[1], example->flags[2], example->flags[3]);
}

static void assert_all_give(const char *wanted, const struct example *examples)
{
	for (; examples->table; examples++) {
		struct run run = plan(examples);

		cr_assert_str_eq(run.out, wanted, "%s\ngives\n%s%s", examples->table, run.out,
				 run.err);
		if (examples->remark)
			assert_contains(run.err, examples->remark);
		else
			cr_assert_null(strstr(run.err, "t.txt"), "%s\n%s", examples->table,
				       run.err);
	}
}

static void assert_all_refused(const struct example *examples)
{
	for (; examples->table; examples++)
		assert_refused(plan(examples), examples->remark);
}

#define EXAMPLES(...) ((const struct example[]){__VA_ARGS__, {0}})
#define QUIET(text)             \
	{                       \
		.table = (text) \
	}
#define SAYS(text, words)                          \
	{                                          \
		.table = (text), .remark = (words) \
	}
#define WITH(text, words, ...)               \
	{                                    \
		(text), (words),             \
		{                            \
			"t.txt", __VA_ARGS__ \
		}                            \
	}
#define AS_RATES(text, words, ...)                       \
	{                                                \
		(text), (words),                         \
		{                                        \
			"--bandwidth=t.txt", __VA_ARGS__ \
		}                                        \
	}

Test(tables, markdown)
{
	assert_all_give(
		CHAIN,
		EXAMPLES(
			QUIET("| | A | B | C |\n|---|---|---|---|\n| A | | 30.5 | 90 |\n"
			      "| B | 31 | | 20 |\n| C | 90 | 20 | |\n"),
			QUIET("# Sites\r\n\r\nIn May, a | b.\r\nMore.\r\n\r\n| RTT (ms) | A | B | "
			      "C |\r\n"
			      "|:-|-:|:-:|-|\r\n| **A** | - | **30,5** | 90 |\r\n"
			      "| `B` | 31 | - | 20 |\r\n| _C_ | 90 | 20 | n/a |\r\n\r\nThe "
			      "end.\r\n"),
			QUIET("to | A | B | C\n--|--|--|--\nA | 0 | 30.5 | 90\nB | 31 | 0 | 20\n"
			      "C | 90 | 20 |\n"),
			QUIET("+---+\n| from | to | ms |\n+---+\n| A | B | 30.5 |\n| B | C | 20 |\n"
			      "| B | A | 1 |\n+---+\n")));
	assert_contains(plan(EXAMPLES(QUIET("|a\\|b|\"c\"|\n|-|-|\n|0|1|\n|1|0|"))).out,
			"a|b,\"\"\"c\"\"\",0,1");
	assert_all_refused(EXAMPLES(
		SAYS("|a|b|\n|-|-|\n|0|1|\n|1|0|\n\n|a|b|\n|-|-|\n", "t.txt:6: a second table"),
		SAYS("Title\n\n|a|b|\n|-|-|\n|0|1|\n|soon|0|\n", "t.txt:6: the cost is 'soon'")));
}

Test(tables, cells_parted_by_spaces)
{
	assert_all_give(
		CHAIN,
		EXAMPLES(QUIET("    A    B   C\nA   0 30.5  90\nB  31    0  20\nC  90   20   0\n"),
			 QUIET("\357\273\277# made today\rA B C\r0 30,5 90\r31 0 20\r90 20 0"),
			 QUIET("Our sites, as measured\n\"C\" \"B\" \"A\"\n\"A\" 90 30.5 NA\n"
			       "\"B\" 20 NA 31\n\"C\" NA 20 90\n"),
			 QUIET("RTT (ms) A B C\n--- - - -\nA - 30.5 ms 90 ms\nB 31 - 20\nC 90 20 "
			       "-\n"),
			 QUIET("A B 30.5\nB C 20\nA C 90\nC A 90\n")));
	assert_contains(plan(EXAMPLES(QUIET("0 1.5e0\n1 0\n"))).out, "0,1,0,1.5\n");
	assert_contains(plan(EXAMPLES(QUIET("rack 1,0,5\nrack 2,5,0\n"))).out, "rack 1,rack 2,0,5");
	assert_all_refused(EXAMPLES(
		SAYS("A B C\nA 30 90\nB 30 20\nC 90 20\n", "leave none empty"),
		SAYS("Rome New York\nRome 0 5\nNew York 5 0\n", "put quotes around a name"),
		SAYS("from to ms\nRome New York 5\nRome Oslo 2\n", "put quotes around a name"),
		SAYS("Both ways C B A\nA 90 30 0\nB 20 0 30\nC 0 20 90\n", "put quotes")));
}

Test(tables, times_stay_in_the_tables_unit)
{
	const struct example *examples = EXAMPLES(
		QUIET(",A,B,C\nA,,30.5ms,90 ms\nB,31ms,,20ms\nC,90ms,20ms,\n"),
		QUIET(",A,B,C\nA,0,30500µs,0.09 s\nB,31ms,0,20ms\nC,90ms,20ms,0\n"),
		QUIET("latencyMs;A;B;C\nA;;30,5;1 min\nB;31;;0,02s\nC;90;20;\n"),
		QUIET("Times over 10 Gbit/s, in ms\n,A,B,C\nA,,30.5,90\nB,31,,20\nC,90,20,\n"),
		QUIET("from,to,value,unit\nA,B,30.5,ms\nB,C,0.02,s\nB,A,31,ms\n"),
		WITH(",A,B,C\nA,,30.5,90\nB,31,,0.02s\nC,90,20,\n", NULL, "--unit=ms"),
		WITH("s,A,B,C\nA,,30.5,90\nB,31,,20\nC,90,20,\n", "overrules", "--unit=ms"));

	assert_all_give(CHAIN, examples);
	for (; examples->table; examples++)
		assert_contains(plan(examples).err, "completion:  50.5 ms,");
	assert_contains(plan(EXAMPLES(QUIET("min US,A,B\nA,,3\nB,3,\n"))).err, "completion:  3,");
	assert_all_refused(
		EXAMPLES(SAYS("0,30\n1.5s,0\n", "t.txt:1: the value in column 2 has no unit"),
			 SAYS("0;1.234ms\n980ms;0\n", "ambiguous")));
}

Test(tables, rates_are_never_taken_for_times)
{
	assert_all_refused(EXAMPLES(
		SAYS(RATES, "--bandwidth FILE"), SAYS("from,to,speed\nA,B,1\n", "--bandwidth FILE"),
		SAYS("Throughput,A,B\nA,,1\nB,1,\n", "--bandwidth FILE"),
		SAYS("Links in MB/s\n\n0,1\n1,0\n", "--bandwidth FILE"),
		SAYS("Links in Mbps\n0 1 2\n1 0 2\n2 2 0\n", "--bandwidth FILE"),
		SAYS("A (Gbps),B (Gbps)\n0,1\n1,0\n", "--bandwidth FILE"),
		SAYS("0,1 Gbps\n1 Gbps,0\n", "--bandwidth FILE"),
		SAYS("from,to,bits_per_second\nA,B,1\n", "--bandwidth FILE"),
		AS_RATES("ms,A,B\nA,,1\nB,1,\n", "a time, not a rate", "--size=1")));
	assert_all_refused(EXAMPLES(SAYS("Bandwidth\n0,1\n1,0\n", "--size, or add --unit ms")));
}

Test(tables, a_link_costs_the_size_over_its_rate)
{
	assert_all_give(
		RATES_CHAIN,
		EXAMPLES(AS_RATES(RATES, NULL, "--size=1GB"),
			 AS_RATES(RATES, NULL, "--size=8 Gbit"),
			 AS_RATES(RATES, NULL, "--size=1e9"),
			 AS_RATES("GiB/s,A,B,C\nA,,1,0\nB,1,,1\nC,0,1,\n", NULL, "--size=819.2MiB"),
			 AS_RATES(",A,B,C\nA,,10Gbps,1 kB/s\nB,,,1250 MBytes/sec\nC,1bps,,\n", NULL,
				  "--size=1GB"),
			 AS_RATES("mb/s,A,B,C\nA,,10,\nB,,,10\nC,1,,\n", NULL, "--size=8MB",
				  "--unit=MB/s"),
			 AS_RATES("a,b,c,d\nA,B,1,10\nB,C,1,10\nB,A,1,1\n", NULL, "--size=1MB",
				  "--unit=mbps", "--columns=a,b,4")));
	assert_contains(plan(EXAMPLES(AS_RATES(RATES, NULL, "--size=1"))).out,
			"A,B,0,0.0000000008\n");
	assert_all_refused(
		EXAMPLES(AS_RATES(RATES, "needs the size", NULL),
			 AS_RATES(RATES, "--size is '1gb'", "--size=1gb"),
			 AS_RATES(RATES, "--size is '1G'", "--size=1G"),
			 AS_RATES(RATES, "would replace the input", "--size=1", "--gantt=t.txt"),
			 AS_RATES(RATES, "expected a time such as", "--size=1", "--unit=mb/s"),
			 AS_RATES("0,1\n1,0\n", "has no unit", "--size=1"),
			 AS_RATES("MBPS,A,B\nA,,1\nB,1,\n", "bits or bytes", "--size=1"),
			 AS_RATES("0,1mb/s\n1mb/s,0\n", "bits or bytes", "--size=1"),
			 WITH("0,1\n1,0\n", "--bandwidth FILE", "--unit=Gbit/s")));
}

Test(tables, latencies_are_matched_to_rates_by_name)
{
	static const char *const wanted = "from,to,start,end\nA,B,0,0.83\nB,C,0.83,1.65\n";

	write_file("r.csv", "Gbit/s,c,b,a\nc,,10,0.1\nb,,,10\na,,,\n");
	assert_all_give(
		wanted,
		EXAMPLES(WITH("from,to,ms\nA,B,30\nC,B,20\n", "only a latency or only a rate",
			      "--bandwidth=r.csv", "--size=1GB", "--symmetric"),
			 WITH("src,dst,Gbps,rtt_ms\nA,B,10,30\nB,C,10,20\n", "one-way",
			      "--bandwidth=t.txt", "--size=1GB"),
			 WITH("p,q,Gbps,ms\nB,A,10,30\nC,B,10,20\n", "one-way", "--bandwidth=t.txt",
			      "--size=1GB", "--columns=q,p,ms")));
	assert_all_refused(EXAMPLES(
		WITH("ms,A,B\nA,,1\nB,1,\n", "only r.csv has 'c'", "--bandwidth=r.csv", "--size=1"),
		WITH(",A,B\nA,,1\nB,1,\n", "--unit ms", "--bandwidth=r.csv", "--size=1")));
}

Test(tables, one_row_for_each_link)
{
	assert_all_give(
		CHAIN,
		EXAMPLES(SAYS("from,to,ms\nA,B,30.5\nB,C,20\n", "unless you add --symmetric"),
			 QUIET("```csv\nA;B;30,5\nA;A;1\nA;C;\nB;C;20\nC;B;20\n```\n"),
			 QUIET("Links, in May\n,RTT,Dst,note,Src\n0,30.5,B,,A\n1,20,C,new,B\n"
			       ",RTT,Dst,note,Src\n2,9,A,,C\n3,9,B,,C\n"),
			 SAYS("time,src_tier,src_region,dst_tier,dst_region,jitter_ms,latency\n"
			      "7,p,A,p,B,1,30.5\n8,p,B,p,C,1,20\n",
			      "from column 'latency', not"),
			 SAYS("a,b,ms\nA,B,30.5\nb,C,20\n", "one-way"),
			 WITH("x,y,min,avg\nB,A,1,30.5\nC,B,1,20\nB,C,1,20\n", NULL,
			      "--columns=Y,1,avg"),
			 WITH("from,to,ms\nA,B,30.5\nC,B,20\n", NULL, "--symmetric")));
	assert_all_refused(EXAMPLES(
		SAYS("from,to,min,avg\nA,B,1,2\n",
		     "from,to,min if it holds the values, or --columns from,to,avg"),
		SAYS("from,to,ms\nA,B,1,5\n", "t.txt:2: the row has 4 cells"),
		SAYS("from,to,ms\nA,B,1\nTotal,,1\n", "t.txt:3: the row is no link"),
		SAYS("from,to,ms\nA,B,1\nB,A,lost\n", "t.txt:3: the cost is 'lost', in column 3"),
		SAYS("A,B,lost\nB,A,1\n", "t.txt:1: the cost is 'lost', in column 3"),
		SAYS("from,to,ms\n", "no node"),
		WITH("from,to,ms\nA,B,1\n", "--columns lists 'rtt'", "--columns=from,to,rtt"),
		WITH("from,to,ms\nA,B,1\n", "column 1 twice", "--columns=from,1,3")));
}

Test(tables, a_name_that_may_be_misspelled_is_pointed_out)
{
	assert_contains(plan(EXAMPLES(QUIET("A,B,1\nA,C,1\nB,A,1\nB,C.,1\n"))).err,
			"'c.' and 'c' are two names");
}

Test(tables, repeated_measurements_give_their_median)
{
	assert_all_give(CHAIN,
			EXAMPLES(SAYS("from,to,ms\nA,B,900\nB,C,20\nA,B,30\nB,C,1\nA,B,0.031s\n"
				      "B,C,\nB,C,500\nA,B,2\nC,A,5\n",
				      "2 of 3 links have repeated measurements; the median")));
}

Test(tables, a_small_square_of_numbers_is_read_by_its_diagonal_or_asked_about)
{
	static const char square[] = "0,1,30\n0,2,90\n1,2,20\n";

	assert_all_give("from,to,start,end\n0,1,0,30\n1,2,30,50\n",
			EXAMPLES(QUIET("from,to,ms\n0,1,30\n0,2,90\n1,2,20\n"),
				 QUIET("0,1,30\n0,2,90\n1,2,20\n2,1,20\n"),
				 WITH(square, NULL, "--columns=1,2,3"),
				 QUIET("0,30,90\n30,0,20\n90,20,0\n"),
				 QUIET("1,30,90\n31,2,20\n91,21,1\n"),
				 WITH("0,30,90\n30,40,20\n91,20,50\n", NULL, "--format=matrix")));
	assert_all_refused(
		EXAMPLES(SAYS(square, "--format matrix if it is a matrix, or --columns 1,2,3")));
	assert_contains(plan(EXAMPLES(QUIET("source,hub,target\n0,1,9\n1,0,2\n9,2,0\n"))).out,
			"hub,target,1,3\n");
}

Test(tables, a_latency_of_zero_is_asked_about_and_any_cell_can_mean_no_link)
{
	static const char zeros[] = ",A,B,C\nA,0,30.5,0\nB,31,0,20\nC,0.0,20,0\n";

	assert_all_refused(EXAMPLES(
		SAYS(zeros, "t.txt:2: the cost in column 4 is zero; add --zeros none"),
		SAYS("from,to,ms\nA,A,0\nA,B,0\n", "t.txt:3: the cost in column 3 is zero")));
	assert_all_give("from,to,start,end\nA,C,0,0\nC,B,0,20\n",
			EXAMPLES(WITH(zeros, NULL, "--zeros=arcs")));
	assert_all_give(
		CHAIN, EXAMPLES(WITH(zeros, NULL, "--no-link=0"), WITH(zeros, NULL, "--zeros=none"),
				QUIET(",A,B,C\nA,,30.5,NA\nB,inf,,20\nC,-,1,\n"),
				QUIET("from,to,ms\nA,B,30.5\nA,C,NA\nB,C,20\nC,B,20\n"),
				WITH(",A,B,C\nA,,30.5,-1.0\nB,Lost,,20\nC,-,1,\n", NULL,
				     "--no-link=-1,lost"),
				WITH("A,B,0\nA,B,30.5\nB,C,20\nC,B,20\n", NULL, "--no-link=0")));
	assert_contains(plan(EXAMPLES(QUIET("nan,5,7\n5,nan,3\n7,3,nan\n"))).out, "1,2,5,8\n");
}

Test(tables, a_triangle_goes_both_ways_unless_directed_is_asked_for)
{
	static const char upper[] = ",A,B,C\nA,0,90,10\nB,,0,20\nC,,,0\n";

	assert_all_give(
		"from,to,start,end\nA,C,0,10\nC,B,10,30\n",
		EXAMPLES(QUIET(upper), QUIET(",A,B,C\nA,,,\nB,90,,\nC,10,20,\n"),
			 QUIET(",A,B,C\nA,0\nB,90,0\nC,10,20,0\n"),
			 QUIET("A 0\nB 90 0\nC 10 20 0\n"),
			 QUIET("  A  B  C\nA 0 90 10\nB    0 20\nC       0\n"),
			 QUIET("from,to,ms\nA,B,90\nA,C,10\nB,C,20\n"),
			 WITH(",A,B,C\nA,0,90,10\nB,0,0,20\nC,0,0,0\n", NULL, "--zeros=none"),
			 QUIET("from,to,ms,two-way\nA,B,90,no\nA,C,10,no\nB,C,20,yes\n")));
	assert_contains(plan(EXAMPLES(WITH(upper, NULL, "--directed"))).err, "completion:  100,");
	/* What is left of a table may be a triangle by chance. */
	assert_all_refused(EXAMPLES(
		WITH(",A,B,C\nA,,,1\nB,1,,1\nC,1,1,\n", "cannot be reached", "--nodes=A,B")));
}

Test(tables, the_flags_and_forms_of_any_table_of_links_hold_here)
{
	assert_all_give(CHAIN,
			EXAMPLES(QUIET("from,to,ms,tags\nA,B,30.5,x;y\nB,C,20,x;y\nA,C,90,x;y\n"),
				 QUIET("sender,ms,receiver\nA,30.5,B\nB,20,C\nA,90,C\n"),
				 QUIET("Delay between cards (us)\n card A B C\n A 1 30.5 90\n B 31 "
				       "1 20\n C 90 20 1\n"),
				 WITH("A:B:30.5\nB:C:20\nA:C:90\n", NULL, "--delimiter=:"),
				 WITH("from,to,ms,tier\nA,B,3,fast\nA,B,30.5,cheap\nB,C,20,"
				      "cheap\nC,B,20,cheap\n",
				      NULL, "--where=tier=cheap")));
	cr_assert_eq(RUN("gzip", "t.txt").status, 0);
	assert_contains(RUN(PROGRAM, "plan", "t.txt.gz", "--where=tier=fast").out,
			"completion:  3 ms,");
}

Test(tables, times_are_rounded_for_people_and_whole_for_programs)
{
	write_file("t.txt", "ns,東京,B\n東京,,274.33298583333\nB,1234567.891,\n");
	assert_contains(RUN(PROGRAM, "plan", "t.txt").out,
			"from  to      start      end\n東京  B           0  274.333\n");
	assert_contains(RUN(PROGRAM, "plan", "t.txt", "--root=B").out, "completion:  1234568 ns,");
	assert_contains(RUN(PROGRAM, "plan", "t.txt", "--json").out,
			"\"completion\": 274.33298583333,");
	assert_contains(RUN(PROGRAM, "plan", "t.txt", "--output=-").out, ",0,274.33298583333\n");
}

Test(tables, a_name_on_one_side_only_is_named)
{
	static const char table[] = "Source,A,B,E,C\nA,,30.5,1,90\nB,31,,1,20\nC,90,20,1,\n"
				    "D,1,1,1,1\nF,1,1,1,1\n";

	assert_all_refused(EXAMPLES(
		SAYS(table, "only the side has 'D', 'F', and only the top has 'E'; correct them, "
			    "leave them out with --without"),
		WITH(table, "only the top has 'E'", "--nodes=A,E"),
		WITH(table, "--nodes lists 'G'", "--nodes=A,G"),
		WITH(table, "--without lists 'G'", "--without=D,E,F,G"),
		WITH(table, "a node that is in use", "--nodes=A,B", "--root=C")));
	assert_all_give(CHAIN, EXAMPLES(WITH(table, NULL, "--without=d,E,F")));
}

Test(tables, nodes_that_are_left_out_may_be_wrong_in_any_way)
{
	assert_all_give(
		CHAIN,
		EXAMPLES(WITH(",D,A,B,C,D,,E\nD,1\nA,-5,,30.5,90,1e30,0,1\nB,what,31,,20,1 "
			      "Gbps,1e-30,1\n"
			      "D,1,2,3,4,5,6,7,8,9,10\n,1,1\nC,3s,90,20,,0,,1\nE,1,1,1,1,1,1,"
			      "1\nTotal\n",
			      NULL, "--nodes=c, A,B"),
			 WITH("from,to,ms\nD,B,what\nA,B,30.5\nD,A,1,2,3\nB,C,20\nC,B,20\nTotal\n",
			      NULL, "--nodes=A,B", "--nodes=C")));
	assert_contains(plan(EXAMPLES(WITH("\"a, b\",c,d\n0,1,1\n1,0,1\n1,2,0\n", NULL,
					   "--nodes=\"a, b\",d")))
				.out,
			"\"a, b\",d,0,1\n");
	write_file("t.txt", "0,1,2\n1,0,3\nno,4,0\n");
	assert_contains(RUN(PROGRAM, "plan", "t.txt", "--nodes=1,2", "--root=2", "--json").out,
			"[{\"from\": 2, \"to\": 1, \"start\": 0, \"end\": 4}]");
}

/* Past the rows and the bytes that are looked over in advance. */
Test(tables, a_long_file_is_read_to_its_end)
{
	FILE *file = fopen("t.txt", "w");

	for (int node = 0; node < 10 * MAX_NODES; node++)
		fprintf(file, "n%d n%d %d\r\n", node, node + 1, node + 1);
	cr_assert_eq(fclose(file), 0);
	assert_refused(RUN(PROGRAM, "plan", "t.txt"), "t.txt:10000: the table is over the limit");
	assert_contains(RUN(PROGRAM, "plan", "t.txt", "--nodes=n99999,n100000").out,
			"completion:  100000,");
}
