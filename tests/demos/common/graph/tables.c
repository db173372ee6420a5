#include <criterion/criterion.h>

#include "describe.h"
#include "support/run.h"

TestSuite(tables, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

Test(tables, usual_names_find_the_columns_in_any_order)
{
	assert_reads("g.csv", "Note,COST,To,From\nx,2,\"b, c\",a\n\n,,a,d\n", "3: a>b, c 2, d>a 1");
	assert_reads("g.tsv", "Roads\nsource\ttarget\tlength\nNew York\tLima\t2.5\n",
		     "2: New York>Lima 2.5");
	assert_reads("g.csv",
		     "\xef\xbb\xbf"
		     "From;To;Distance\r\nKöln;Liège;125,5\r\n",
		     "2: Köln>Liège 125.5");
}

Test(tables, otherwise_the_first_three_columns_count)
{
	assert_reads("g.csv", "a,b,2,9\nb,c,3,9\n", "3: a>b 2, b>c 3");
	assert_reads("g.csv", "start,end,km\na,b,2\n", "2: a>b 2");
	assert_reads("g.csv", "from,to,minutes\na,b,2\n", "2: a>b 2");
	assert_reads("g.csv", "weight,u,v\n2,a,b\n", "2: a>b 2");
	assert_reads("g.csv", "source,a,3\na,to,2\n", "3: source>a 3, a>to 2");
}

Test(tables, a_column_is_not_taken_for_the_weight_without_a_remark)
{
	assert_reads("g.csv", "source,target,kind\na,b,road\n", "2: a>b 1");
	assert_reads("g.csv", "id,source,target\n7,a,b\n", "2: a>b 1");
	assert_remark("g.csv", "id,source,target\n7,a,b\n", "each weight is 1");
}

Test(tables, a_gap_among_the_weights_gets_a_remark)
{
	assert_remark("g.csv", "from,to,cost\na,b,2\nb,c,\nc,d\n", "the first of 2 is on line 3");
	assert_remark("g.csv", "from,to,load\na,b,2\nb,c,\n",
		      "'load'; --columns picks another; also, arcs");
	assert_remark("g.csv", "from,to\na,b\n", NULL);
}

Test(tables, a_comment_is_no_arc_but_a_hashtag_is_a_name)
{
	assert_reads("g.csv", "# made by me, on Monday\na,b,5\nb,c,4\n", "3: a>b 5, b>c 4");
	assert_reads("g.tsv", "% a, b\n1\t2\t5\n# more\n2\t3\t4\n", "3: 1>2 5, 2>3 4");
	assert_reads("g.csv", "#a,#b,5\n# b,#a,4\n", "3: #a>#b 5, # b>#a 4");
}

Test(tables, two_words_above_numbers_are_a_header)
{
	assert_reads("g.csv", "u,v\n1,2\n2,3\n", "3: 1>2 1, 2>3 1");
	assert_reads("g.csv", "u,v\nv,w\n", "3: u>v 1, v>w 1");
	assert_reads("g.txt", "u v\n1 2\n", "2: 1>2 1");
	assert_remark("g.csv", "u,v\n1,2\n2,u\n", "line 1 was read as an arc");
}

Test(tables, columns_are_chosen_by_name_or_position)
{
	const char *text = "from,to,cost,length\na,b,2,3\n";

	assert_remark("g.csv", text, "'cost', not 'length'; --columns");
	assert_reads_with((struct graph_options){.columns = "2,1,length"}, "g.csv", text,
			  "2: b>a 3");
	assert_reads_with((struct graph_options){.columns = "1,from"}, "g.csv", text,
			  "g.csv:1: --columns asks for column 1 twice");
	assert_reads_with((struct graph_options){.columns = "to, from, Length"}, "g.csv", text,
			  "2: b>a 3");
	assert_reads_with((struct graph_options){.columns = "from,to"}, "g.csv", text, "2: a>b 1");
	assert_reads_with((struct graph_options){.columns = "1,2,4"}, "g.csv", text, "2: a>b 3");
	assert_reads_with((struct graph_options){.columns = "from,to,km"}, "g.csv", text,
			  "g.csv:1: a column is missing");
	assert_reads_with((struct graph_options){.columns = "1,2,5"}, "g.csv", text,
			  "g.csv:1: --columns asks for column 5");
	assert_reads_with((struct graph_options){.columns = "1,1"}, "g.csv", text, "--columns is");
	assert_reads_with((struct graph_options){.columns = "1"}, "g.csv", text, "--columns is");
}

Test(tables, columns_are_found_by_the_names_that_other_programs_give_them)
{
	static const char *const tables[] = {
		"stop1,stop2,line,time\n7,8,1,5\n",
		"link_id,from_node_id,to_node_id,lanes,length\n1,7,8,2,5\n",
		",u,v,key,osmid,length\n0,7,8,0,99,5\n",
		"from_stop_id,to_stop_id,transfer_type,min_transfer_time\n7,8,2,5\n",
		"Term node;Init node;Free Flow Time\n8;7;5\n",
		"\"\",\"V1\",\"V2\",\"km\"\n\"1\",7,8,5\n",
		"osmid,u,v,oneway,length\n99,7,8,True,5\n",
		"Unnamed: 0,src,dst,w\n0,7,8,5\n",
		"from_name,from_id,to_id,km\nx,7,8,5\n",
		"Roads, 2024\nDestination,Origin,travelTime\n8,7,5\n",
		"# target, source, weight\n8,7,5\n",
	};

	for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
		assert_reads("g.csv", tables[i], "2: 7>8 5");
		assert_remark("g.csv", tables[i], NULL);
	}
	assert_reads("g.txt", "\tp\tq\tr\n0\t7\t8\t5\n", "2: 7>8 5");
	assert_reads("g.txt", "# from A to\n7 8 5\n", "2: 7>8 5");
	assert_reads("g.csv", "from,to,length,traversal_time\n7,8,,5\n", "2: 7>8 5");
	assert_reads("g.txt", "# to from year km\n8 7 1999 5\n", "2: 7>8 5");
}

Test(tables, an_index_column_is_skipped)
{
	assert_reads("g.csv", ",0,1,2\n0,a,b,5\n", "2: a>b 5");
	assert_reads("g.csv", "0,a,b,5\n1,b,c,6\n", "3: a>b 5, b>c 6");
	assert_reads("g.csv", "id,p,q,km\n1,7,8,5\n2,8,9,6\n", "3: 7>8 5, 8>9 6");
	assert_reads("g.csv", "id,parent,km\n1,7,5\n2,7,6\n", "3: 1>7 5, 2>7 6");
	assert_reads("g.txt", "\"from\" \"to\" \"km\"\n\"1\" \"La Paz\" \"Lima\" 5\n",
		     "2: La Paz>Lima 5");
	assert_reads("g.tsv", "\"from\"\t\"to\"\t\"km\"\n\"1\"\t7\t8\t5\n", "2: 7>8 5");
}

Test(tables, each_guess_gets_a_remark)
{
	assert_reads("g.csv", "from,to,km,time\na,b,2,3\n", "2: a>b 2");
	assert_remark("g.csv", "from,to,km,time\na,b,2,3\n", "'km', not 'time'; --columns");
	assert_remark("g.csv", "p,q,r,s\n1,2,10,3\n", "from 'p' to 'q' with the weight 'r'");
	assert_remark("g.txt", "1 2 10 3\n", "of 4 columns");
	assert_remark("g.txt", "1 2 1217567877\n", "look like timestamps; --columns 1,2 ");
	assert_remark("g.csv", "from,to,cost\na,b,20240131\n", "look like timestamps");
	assert_reads("g.csv", "from,to,time,km\na,b,1217567877000,2\n", "2: a>b 2");
	assert_remark("g.txt", "from to km\na b 1\nb 2 3 4\n", "the first of 1 is on line 3");
	assert_remark("g.txt", "from to line km\na b 1 5\nb c 5\n", "more or fewer fields");
	assert_remark("g.csv", "u,v,km\n1,2,3,5\n", "more or fewer fields");
}

Test(tables, a_row_may_say_that_it_goes_both_ways)
{
	const char *text = "from_node_id,to_node_id,directed,length\n1,2,FALSE,5\n2,3,TRUE,6\n";

	assert_reads("g.csv", text, "3: 1>2 5, 2>1 5, 2>3 6");
	assert_reads_with((struct graph_options){.directed = true}, "g.csv", text,
			  "3: 1>2 5, 2>3 6");
	assert_reads("g.csv", "Source,Target,Type,Weight\na,b,Undirected,2\n", "2: a>b 2, b>a 2");
}

Test(tables, a_bad_row_is_named)
{
	assert_reads("g.csv", "from,to,cost\na,b,1\n,c,2\n", "g.csv:3: column 1 is empty");
	assert_reads("g.csv", "a,b,NaN\n", "g.csv:1: the weight is 'NaN'");
	assert_reads("g.csv", "from,to\n", "g.csv:1: the file holds no graph");
}
