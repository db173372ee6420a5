#include <criterion/criterion.h>

#include "describe.h"
#include "support/run.h"

#define MATRIX "%%MatrixMarket matrix coordinate "

TestSuite(formats, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

Test(formats, dimacs_keeps_unused_vertices_loops_and_parallel_arcs)
{
	assert_reads("g.gr", "c one\n\np sp 5 4\nc two\na 2 1 7\n a\t1  2 0 \na 1 2 -3\na 3 3 1",
		     "5: 1>2 0, 1>2 -3, 2>1 7, 3>3 1");
	assert_reads("g.gr", "p sp 2 0\n", "2:");
}

Test(formats, every_line_ending_and_a_byte_order_mark_give_the_same_graph)
{
	assert_reads("g.gr", "\xef\xbb\xbfp sp 2 2\r\na 1 2 3\r\na 2 1 4\r\n", "2: 1>2 3, 2>1 4");
	assert_reads("g.gr", "p sp 2 2\ra 1 2 3\ra 2 1 4\r", "2: 1>2 3, 2>1 4");
	assert_reads("g.txt", "\xef\xbb\xbfx y\r\ny z\r", "3: x>y 1, y>z 1");
	assert_reads("g.graph", "3 1\r\n\r\n3\r\n2\r\n", "3: 2>3 1, 3>2 1");
}

Test(formats, mtx_expands_each_symmetry)
{
	assert_reads("g.mtx", MATRIX "real general\n% note\n2 2 2\n1 2 -.27e+1\n2 1 5.000e+00\n",
		     "2: 1>2 -2.7, 2>1 5");
	assert_reads("g.mtx", MATRIX "pattern symmetric\n3 3 2\n1 1\n3 1\n",
		     "3: 1>1 1, 1>3 1, 3>1 1");
	assert_reads("g.mtx", MATRIX "Integer Skew-Symmetric\n2 2 1\n2 1 4\n", "2: 1>2 -4, 2>1 4");
}

Test(formats, arcs_are_counted_after_symmetry_and_before_undirected)
{
	struct graph_options options = {.undirected = true};
	struct graph graph;
	struct problem problem;

	write_file("g.mtx", MATRIX "pattern symmetric\n3 3 2\n1 1\n3 1\n");
	cr_assert(graph_read(&graph, "g.mtx", &options, &problem));
	cr_assert_eq(graph.listed_arcs, 3);
	graph_free(&graph);

	assert_reads_with(options, "g.txt", "a b 2\nb b 3\n", "2: a>b 2, b>b 3, b>a 2");
	cr_assert(graph_read(&graph, "g.txt", &options, &problem));
	cr_assert_eq(graph.listed_arcs, 2);
	graph_free(&graph);
}

Test(formats, metis_follows_its_flags_and_takes_a_blank_line_for_a_vertex)
{
	assert_reads("g.graph", "% note\n3 1\n3\n\n% note\n1\n", "3: 1>3 1, 3>1 1");
	assert_reads("g.graph", "2 1 1\n2 5\n1 5\n\n\n", "2: 1>2 5, 2>1 5");
	assert_reads("g.graph", "2 1 10\n9 2\n8 1\n", "2: 1>2 1, 2>1 1");
	assert_reads("g.graph", "2 1 011 2\n9 9 2 5\n8 8 1 5\n", "2: 1>2 5, 2>1 5");
	assert_reads("g.graph", "2 1 111\n7 9 2 5\n7 8 1 5\n", "2: 1>2 5, 2>1 5");
	assert_reads("g.graph", "3 2\n1 2\n1\n", "3: 1>1 1, 1>2 1, 2>1 1");
}

Test(formats, edge_lists_take_names_sparse_ids_counts_comments_and_extra_columns)
{
	assert_reads("g.txt", "# a\n% b\n3\n2\n9\t4000000000 2 1999 x\n4000000000 Liège 1 # far\n",
		     "3: 9>4000000000 2, 4000000000>Liège 1");
	assert_reads("g.txt", "007 7\n7 99999999999999999999\n-1 007\n",
		     "4: 007>7 1, 7>99999999999999999999 1, -1>007 1");
}

Test(formats, an_edge_list_may_have_a_header)
{
	assert_reads("g.txt", "Weight To From\n5 a b\n", "2: b>a 5");
	assert_reads("g.txt", "source target minutes\na b 5\n", "2: a>b 5");
	assert_reads("g.txt", "source target 5\n", "2: source>target 5");
	assert_reads_with((struct graph_options){.links.columns = "v,u,km"}, "g.txt",
			  "u v x km\na b 1 5\n", "2: b>a 5");
	assert_reads_with((struct graph_options){.links.columns = "3,1"}, "g.txt", "a 7 b 9\n",
			  "2: b>a 1");
}

Test(formats, a_first_line_may_count_the_vertices_and_the_arcs)
{
	assert_reads("g.txt", "# note\n3 2\n1 2 5\n2 3 5\n", "3: 1>2 5, 2>3 5");
	assert_reads("g.txt", "4 3\n0 1\n1 2\n2 3\n", "4: 0>1 1, 1>2 1, 2>3 1");
	assert_reads("g.txt", "% note\n3 3 2\n2 1\n3 2\n", "3: 2>1 1, 3>2 1");
	assert_reads("g.txt", "3 9\n1 2 5\n2 3 5\n",
		     "g.txt:1: this line has no weight, and it does not count");
	assert_reads("g.txt", "9 2\n1 2\n2 3\n",
		     "g.txt:1: this could count the vertices and the arcs");
	assert_reads("g.txt", "1 2\n2 3\n1 3\n", "3: 1>2 1, 1>3 1, 2>3 1");
	assert_reads("g.txt", "3 2\n2 7\n1 3\n", "4: 3>2 1, 2>7 1, 1>3 1");
}

Test(formats, a_title_is_no_arc)
{
	assert_reads("g.txt", "My roads\n\na b 5\n", "2: a>b 5");
	assert_reads("g.txt", "Road data 2024\n1 2 5\n", "2: 1>2 5");
	assert_reads("g.txt", "Roads of Peru\nto from km\nb a 5\n", "2: a>b 5");
	assert_reads("g.txt", "Roads from north to south\na b 5\n", "2: a>b 5");
	assert_reads("g.txt", "a c\na b 5\nb c 5\n", "g.txt:1: the weight is missing");
}

Test(formats, a_whole_number_is_one_vertex_however_a_program_wrote_it)
{
	assert_reads("g.csv", "1,2.0,5\n2,3.00,5\n", "3: 1>2 5, 2>3 5");
	assert_reads("g.txt", "100000 -1.0\n-1 1e+05\n", "2: 100000>-1 1, -1>100000 1");
	assert_reads("g.txt", "0.000e+00 1.000e+00\n1 0\n1 1\n", "2: 0>1 1, 1>0 1, 1>1 1");
	assert_reads("g.txt", "007 7\n1.1 1.10\n1e5 100000\n",
		     "6: 007>7 1, 1.1>1.10 1, 1e5>100000 1");
}

Test(formats, names_that_differ_only_in_how_they_are_written_get_a_remark)
{
	assert_remark("g.csv", "Paris,Lyon,1\nLyon,PARIS,1\n", "'PARIS' and 'Paris'");
	assert_remark("g.csv", "St. Paul,Köln,1\nx,St  Paul,1\n", "'St  Paul' and 'St. Paul'");
	assert_remark("g.txt", "Köln Ko\xcc\x88ln\n", "and 'Köln'");
	assert_remark("g.txt", "1-12 11-2 1\n-1 1 1\n(-1,2) (1,2) 1\n007 7 1\n", NULL);
}

Test(formats, a_comment_that_may_be_an_arc_is_asked_about)
{
	const char *tags = "ann #tag 1\n#tag bob 1\n";

	assert_reads("g.txt", tags, "g.txt:2: this comment reads as a link");
	assert_reads("g.csv", "a,b,1\n#c,d,1\n", "g.csv:2: this comment reads as a link");
	assert_reads("g.txt", "%a b 1\nb %a 1\n", "g.txt:1: this comment reads as a link");
	assert_reads_with((struct graph_options){.links.comments = ""}, "g.txt", tags,
			  "3: ann>#tag 1, #tag>bob 1");
	assert_reads_with((struct graph_options){.links.comments = "#"}, "g.txt", tags,
			  "2: ann>#tag 1");
	assert_reads("g.txt", "ann bob 1\n#ann cy 1\n# bob\n", "2: ann>bob 1");
	assert_reads("g.txt", "# my tags\nann #tag\n", "2: ann>#tag 1");
}

Test(formats, konect_and_snap_are_held_to_what_they_declare)
{
	assert_reads("out.a", "% asym positive\n% 2 3 3\n1 2 40\n2 3 1\n", "3: 1>2 1, 2>3 1");
	assert_reads("out.a", "% asym dynamic\n1 2 +1 5\n1 2 -1 6\n",
		     "out.a: this is a dynamic KONECT");
	assert_reads("out.a", "% asym unweighted\n% 3 3 3\n1 2\n",
		     "out.a:3: the file ends after 1 rows");
	assert_reads("g.txt", "# Nodes: 3 Edges: 2\n0\t1\n", "g.txt:2: the file ends after 1 rows");
	assert_reads("g.txt", "# Nodes: 2 Edges: 1\n0\t1\n1\t0\n", "2: 0>1 1, 1>0 1");
}

Test(formats, adjacency_lists_are_called_so)
{
	static const char *const lists[] = {
		"1 2 3 4\n2 3\n3 4 1\n",      "ann bob cy\nbob cy\ncy\n",
		"1\t2,5\t3,9\n2\t1,5\t3,1\n", "1: 2 3\n2: 3 1\n",
		"1\t2 3\n2\t1 3\n3\t1 2 4\n", "0 1 3\n1 2 4\n2 3 5\n3 4 0\n4 5 1\n5 0 2\n",
	};

	assert_reads("g.txt", "1 2 5 3 9\n2 1 5 3 1\n3 1 9 2 1\n",
		     "g.txt:1: this looks like adjacency");
	for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
		assert_reads("g.txt", lists[i], "g.txt:1: this looks like adjacency lists");
	assert_reads("g.adjlist", "0 1 2\n", "g.adjlist:1: this looks like adjacency lists");
	assert_reads("g.txt", "0 1 2\n1 2 3\n2 3 1\n3 4 1\n4 5 2\n5 0 2\n",
		     "6: 0>1 2, 1>2 3, 2>3 1, 3>4 1, 4>5 2, 5>0 2");
}

Test(formats, a_tuple_is_one_name)
{
	assert_reads("g.txt", "(0, 0) (1, 0) 5\n", "2: (0, 0)>(1, 0) 5");
	assert_reads("g.txt", "('a', 1) ('b', 2) {'weight': 3}\n", "2: ('a', 1)>('b', 2) 3");
	assert_reads("g.csv", "\"(0, 0)\",\"(1, 0)\",5\n", "2: (0, 0)>(1, 0) 5");
	assert_reads("g.csv", "(0, 0),(1, 0),5\n", "g.csv:1: '(0' starts a tuple");
	assert_reads("g.txt", "a -> b 5\n", "2: a>b 5");
}

Test(formats, what_a_file_declares_counts_unless_directed_is_asked_for)
{
	struct graph_options directed = {.links.directed = true};

	assert_reads("out.a", "% sym posweighted\n% 1 2 2\n1 2 5\n", "2: 1>2 5, 2>1 5");
	assert_reads("out.a", "% asym unweighted\n1 2 -1 1200000000\n", "2: 1>2 1");
	assert_remark("out.a", "% asym posweighted\n1 2 3 1200000000\n", NULL);
	assert_reads("out.a", "% bip unweighted\n1 1\n", "2: 1>right:1 1, right:1>1 1");
	assert_reads("g.csv", "% sym unweighted\n1,2\n", "2: 1>2 1, 2>1 1");
	assert_reads("g.txt", "# Undirected graph: g\n1\t2\n", "2: 1>2 1, 2>1 1");
	assert_reads("g.txt", "# Directed graph (each unordered pair once)\n1\t2\n", "2: 1>2 1");
	assert_reads("g.col", "p edge 3 2\nn 1 7\ne 1 2\ne 3 3 4\n", "3: 1>2 1, 2>1 1, 3>3 4");
	assert_reads_with(directed, "out.a", "% sym unweighted\n1 2\n", "2: 1>2 1");
	assert_reads_with(directed, "g.col", "p edge 2 1\ne 1 2\n", "2: 1>2 1");
	assert_reads_with(directed, "g.mtx", MATRIX "pattern symmetric\n2 2 1\n2 1\n", "2: 2>1 1");
}

Test(formats, reversed_turns_each_arc_round)
{
	assert_reads_with((struct graph_options){.reversed = true}, "g.txt", "a b 2\nb c 3\n",
			  "3: b>a 2, c>b 3");
}

Test(formats, weights_stay_exact_while_they_fit_63_bits)
{
	assert_reads("g.txt", "a b 0.1\na b 1e3\na b -2.50\n", "2: a>b 0.1, a>b 1000, a>b -2.5");
	assert_reads("g.txt", "a b 9223372036854775807\na b 2147483648\n",
		     "2: a>b 9223372036854775807, a>b 2147483648");
	assert_reads("g.txt", "a b 123456789.123456789\na b 1.0000000000000000000000\n",
		     "2: a>b 123456789.123456789, a>b 1");
	assert_reads("g.txt", "a b 9223372036854775808\n", "2: a>b ~9.22337e+18");
	assert_reads("g.txt", "a b 1e18\na b 0.5\n", "2: a>b ~1e+18, a>b ~0.5");
}

Test(formats, the_first_lines_decide_when_the_extension_does_not)
{
	assert_reads("g", "c note\np sp 3 1\na 1 2 3\n", "3: 1>2 3");
	assert_reads("g", MATRIX "pattern general\n3 3 1\n1 2\n", "3: 1>2 1");
	assert_reads("g", "Roads of the world\nfrom,to,cost\nRio de Janeiro,Lima,5\n",
		     "2: Rio de Janeiro>Lima 5");
	assert_reads("g", "%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\n",
		     "3: 1>2 1");
	assert_reads("g", "from\tto\tcost\nNew York\tRome\t2\n", "2: New York>Rome 2");
	assert_reads("g", "\"1\"\t\"2\"\t\"5\"\n", "2: 1>2 5");
	assert_reads("g", "1\t2\t5\n2\t3\t7,5\n", "3: 1>2 5, 2>3 7.5");
	assert_reads("g", "a b\t2\n", "2: a>b 2");
	assert_reads("g", "a\tb\tnan\n", "g:1: the weight is 'nan'");
	assert_reads("g", "1, 2, 5\n", "2: 1>2 5");
	assert_reads("g", "c d 1\np q 2\n", "4: c>d 1, p>q 2");
	assert_reads("g", "0,0 0,1 5\n", "2: 0,0>0,1 5");
	assert_reads_with((struct graph_options){.format = GRAPH_METIS}, "g.csv", "2 1\n2\n1\n",
			  "2: 1>2 1, 2>1 1");
}

Test(formats, metis_is_told_from_an_edge_list_by_its_ragged_and_symmetric_lines)
{
	assert_reads("g", "% note\n4 2\n2\n1 3\n2\n\n", "4: 1>2 1, 2>1 1, 2>3 1, 3>2 1");
	assert_reads("g", "3 2 1\n2 5 3 6\n1 5\n1 6\n", "3: 1>2 5, 1>3 6, 2>1 5, 3>1 6");
	assert_reads("g", "4 3\n2 3 4\n1\n", "g:3: the file ends after 4 arcs");
	assert_reads("g", "3 3\n2 3\n1 3\n1 2\n", "3: 2>3 1, 1>3 1, 1>2 1");
	assert_reads("g", "3 4\n2 3\n3 1 2\n1 3\n", "g:1: the weight is missing");
}

Test(formats, any_format_may_be_gzipped)
{
	write_gzip("g.graph.gz", "2 1\n2\n1\n");
	assert_holds((struct graph_options){0}, "g.graph.gz", "2: 1>2 1, 2>1 1");
	write_gzip("g", "from;to;cost\na;b;1,5\n");
	assert_holds((struct graph_options){0}, "g", "2: a>b 1.5");
}
