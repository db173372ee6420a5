#include <criterion/criterion.h>
#include <string.h>

#include "describe.h"
#include "support/run.h"

TestSuite(tables, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

Test(tables, usual_names_find_the_columns_in_any_order)
{
	assert_reads("g.csv", "Note,COST,To,From\nx,2,\"b, c\",a\n\n,1,a,d\n",
		     "3: a>b, c 2, d>a 1");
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
	assert_remark("g.csv", "from,to,line,load\na,b,7,2\n",
		      "from column 'load'; --columns picks");
}

Test(tables, a_gap_among_the_weights_is_asked_about)
{
	const char *text = "from,to,cost\na,b,2\nb,c,\nc,d\n";
	struct graph_options dropped = {0}, filled = {.has_default_weight = true,
						      .default_weight = {7, 0, true, 7}};

	assert_reads("g.csv", text, "g.csv:3: the weight is missing, though others have one; add");
	assert_reads("g.txt", "a b 5\nb c # free\n", "g.txt:2: the weight is missing");
	assert_reads("g.csv", "from,to,cost\na,b,NA\n",
		     "g.csv:2: the weight is 'NA'; add --no-link 'NA'");
	no_link_add(&dropped.links, "");
	assert_reads_with(dropped, "g.csv", text, "4: a>b 2");
	assert_reads_with(filled, "g.csv", text, "4: a>b 2, b>c 7, c>d 7");
	assert_reads("g.csv", "from,to,cost\na,b,\n", "2: a>b 1");
	assert_reads("g.csv", "from,to,cost\na,b,inf\nb,c,0\n", "3: b>c 0");
}

Test(tables, the_delimiter_gives_the_rows_one_width_or_is_given)
{
	assert_reads("g.csv", "from,to,km,uses\n1,2,2.5,walk;bike\n2,3,1,walk;bike\n",
		     "3: 1>2 2.5, 2>3 1");
	assert_reads("g.csv", "1,2,2.5,walk;bike\n", "2: 1>2 2.5");
	assert_reads("g.csv", "Lima, PE;Quito, EC;2,5\n", "2: Lima, PE>Quito, EC 2.5");
	assert_reads("g.csv", "a b 5\n", "2: a>b 5");
	assert_reads("g.txt", "a|b|5\n", "2: a>b 5");
	assert_reads("g.csv", "a,b;c\n",
		     "g.csv: the rows split evenly at ',' and at ';'; add --delimiter");
	assert_reads_with((struct graph_options){.links.delimiter = ';'}, "g.csv", "a,b;c\n",
			  "2: a,b>c 1");
}

Test(tables, rows_may_be_chosen_by_their_cells)
{
	const char *text =
		"from,to,km,mode,day\na,b,1,bus,Mo\nb,c,2,tram,Mo\nc,d,,ship,Mo\nd,e,4,bus,Tu\n";

	assert_reads_with((struct graph_options){.links.where = {"Mode=bus", "5=Mo", "mode=tram"}},
			  "g.csv", text, "3: a>b 1, b>c 2");
	assert_reads_with((struct graph_options){.links.where = {"mode=car"}}, "g.csv", text,
			  "g.csv: no row has mode=car");
	assert_reads_with((struct graph_options){.links.where = {"kind=bus"}}, "g.csv", text,
			  "g.csv:1: --where is 'kind=bus'");
}

Test(tables, a_comment_is_no_arc_but_a_hashtag_is_a_name)
{
	assert_reads("g.csv", "# made by me, on Monday\na,b,5\nb,c,4\n", "3: a>b 5, b>c 4");
	assert_reads("g.tsv", "% a, b\n1\t2\t5\n# more\n2\t3\t4\n", "3: 1>2 5, 2>3 4");
	assert_reads("g.csv", "from,to\n#a,#b\n", "2: #a>#b 1");
	assert_reads("g.tsv", "#Target\tSource\tWeight\n1\t2\t5\n", "2: 2>1 5");
}

Test(tables, two_words_above_numbers_are_a_header)
{
	assert_reads("g.csv", "u,v\n1,2\n2,3\n", "3: 1>2 1, 2>3 1");
	assert_reads("g.csv", "u,v\nv,w\n", "3: u>v 1, v>w 1");
	assert_reads("g.txt", "u v\n1 2\n", "2: 1>2 1");
	assert_reads("g.csv", "u,v\n1,2\n2,u\n", "4: u>v 1, 1>2 1, 2>u 1");
	assert_reads("g.csv", "hero,comic\nann,bob\nbob,cy\nann,cy\n",
		     "g.csv:1: no other row has 'hero' or 'comic'");
}

Test(tables, columns_are_chosen_by_name_or_position)
{
	const char *text = "from,to,cost,length\na,b,2,3\n";

	assert_remark("g.csv", text, "'cost', not 'length'; --columns");
	assert_reads_with((struct graph_options){.links.columns = "2,1,length"}, "g.csv", text,
			  "2: b>a 3");
	assert_reads_with((struct graph_options){.links.columns = "1,from"}, "g.csv", text,
			  "g.csv:1: --columns lists column 1 twice");
	assert_reads_with((struct graph_options){.links.columns = "to, from, Length"}, "g.csv",
			  text, "2: b>a 3");
	assert_reads_with((struct graph_options){.links.columns = "from,to"}, "g.csv", text,
			  "2: a>b 1");
	assert_reads_with((struct graph_options){.links.columns = "1,2,4"}, "g.csv", text,
			  "2: a>b 3");
	assert_reads_with((struct graph_options){.links.columns = "from,to,km"}, "g.csv", text,
			  "g.csv:1: --columns lists 'km'");
	assert_reads_with((struct graph_options){.links.columns = "1,2,5"}, "g.csv", text,
			  "g.csv:1: --columns lists '5'");
	assert_reads_with((struct graph_options){.links.columns = "1,1"}, "g.csv", text,
			  "g.csv:1: --columns lists column 1 twice");
	assert_reads_with((struct graph_options){.links.columns = "1"}, "g.csv", text,
			  "--columns is");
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
		"receiver,sender,latency\n8,7,5\n",
		"orig_taz,dest_taz,miles\n7,8,5\n",
		"source,from,to,km\nosm,7,8,5\n",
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

Test(tables, a_choice_that_is_right_either_way_gets_a_remark)
{
	assert_reads("g.csv", "from,to,km,time\na,b,2,3\n", "2: a>b 2");
	assert_remark("g.csv", "from,to,km,time\na,b,2,3\n", "'km', not 'time'; --columns");
	assert_remark("g.txt", "1 2 10 3\n", "'3', not '4'");
	assert_reads("g.csv", "from,to,time,km\na,b,1217567877000,2\n", "2: a>b 2");
	assert_reads("g.txt", "1 2 5 1217567877\n", "2: 1>2 5");
}

Test(tables, any_other_choice_of_columns_is_asked_about)
{
	assert_reads("g.csv", "from,to,r,s\n1,2,10,3\n",
		     "g.csv:1: column 'r' may be anything; add --columns from,to,r if it holds the "
		     "values, or --columns from,to,s if not");
	assert_reads("g.txt", "1 2 1217567877\n",
		     "g.txt:1: column '3' looks like timestamps; add --columns 1,2,3 if it holds "
		     "the values, or --columns 1,2 if not");
	assert_reads("g.csv", "from,to,time\na,b,20240131\n", "g.csv:1: column 'time' looks like");
	assert_reads("g.txt", "1 2 reply 7\n", "g.txt:1: column '4' may be anything");
	assert_reads("g.txt", "1217567877 1 2\n",
		     "g.txt:1: it is not clear which columns hold the ends");
	assert_reads("g.csv", "0,7,8,5\n1,8,9,6\n2,9,7,6\n",
		     "g.csv:1: it is not clear which columns");
	assert_reads("g.csv", "from,to,cost\na,b,1217567877\n", "2: a>b 1217567877");
}

Test(tables, a_row_may_say_that_it_goes_both_ways)
{
	const char *text = "from_node_id,to_node_id,directed,length\n1,2,FALSE,5\n2,3,TRUE,6\n";

	assert_reads("g.csv", text, "3: 1>2 5, 2>1 5, 2>3 6");
	assert_reads_with((struct graph_options){.links.directed = true}, "g.csv", text,
			  "3: 1>2 5, 2>3 6");
	assert_reads("g.csv", "from,to,Bidirectional\na,b,Yes\nb,c,No\n", "3: a>b 1, b>a 1, b>c 1");
	assert_reads("g.csv", "from,to,oneway\na,b,\nb,c,1\nc,d,-1\n",
		     "4: a>b 1, b>a 1, b>c 1, d>c 1");
	assert_reads("g.csv", "from,to,oneway\na,b,F\n",
		     "g.csv:2: 'oneway' is 'F'; expected yes or no");
	assert_reads("g.csv", "Source,Target,Type,Weight\na,b,Undirected,2\n", "2: a>b 2, b>a 2");
}

Test(tables, a_quoted_cell_may_hold_what_looks_like_rows_wherever_a_block_ends)
{
	char text[2000] = "from,to,km,note\n1,2,3,\"", *end = text + strlen(text);

	while (end + 40 < text + sizeof text)
		end = stpcpy(end, "\n7,8,9,x");
	stpcpy(end, "\"\nfrom,to,km,note\n2,3,4,x\n");
	for (uint32_t bytes = 1; bytes < 40; bytes++)
		assert_reads_with((struct graph_options){.block_bytes = bytes}, "g.csv", text,
				  "3: 1>2 3, 2>3 4");
}

Test(tables, a_bad_row_is_named)
{
	assert_reads("g.csv", "from,to,cost\na,b,1\n,c,2\n", "g.csv:3: the row is no link");
	assert_reads("g.txt", "from to km\na b 1\nb 2 3 4\n", "g.txt:3: the row has 4 cells");
	assert_reads("g.csv", "u,v,km\n1,2,3,5\n", "g.csv:2: the row has 4 cells");
	assert_reads("g.csv", "a,b,NaN\n", "g.csv:1: the weight is 'NaN'");
	assert_reads("g.csv", "from,to\n", "g.csv:1: the file holds no graph");
}
