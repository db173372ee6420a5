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
	assert_remark("g.csv", "from,to,km\na,b,2\nb,c,\n",
		      "'km'; --columns picks another; also, arcs");
	assert_remark("g.csv", "from,to\na,b\n", NULL);
	assert_remark("g.csv", "u,v\n1,2,3\n", NULL);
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
	assert_reads("g.csv", "u,v\n1,2\n2,u\n", "g.csv:1: this may be a header or an arc");
}

Test(tables, columns_are_chosen_by_name_or_position)
{
	const char *text = "from,to,cost,length\na,b,2,3\n";

	assert_reads("g.csv", text, "g.csv:1: columns 3 ('cost') and 4 ('length')");
	assert_reads_with((struct graph_options){.columns = "to, from, Length"}, "g.csv", text,
			  "2: b>a 3");
	assert_reads_with((struct graph_options){.columns = "from,to"}, "g.csv", text, "2: a>b 1");
	assert_reads_with((struct graph_options){.columns = "1,2,4"}, "g.csv", text, "2: a>b 3");
	assert_reads_with((struct graph_options){.columns = "from,to,km"}, "g.csv", text,
			  "g.csv:1: a column is missing");
	assert_reads_with((struct graph_options){.columns = "1,2,5"}, "g.csv", text,
			  "g.csv:2: --columns asks for column 5");
	assert_reads_with((struct graph_options){.columns = "1,1"}, "g.csv", text, "--columns is");
	assert_reads_with((struct graph_options){.columns = "1"}, "g.csv", text, "--columns is");
}

Test(tables, a_bad_row_is_named)
{
	assert_reads("g.csv", "from,to,cost\na,b,1\n,c,2\n", "g.csv:3: column 1 is empty");
	assert_reads("g.csv", "a,b,NaN\n", "g.csv:1: the weight is 'NaN'");
	assert_reads("g.csv", "from,to\n", "g.csv:1: the file holds no graph");
}
