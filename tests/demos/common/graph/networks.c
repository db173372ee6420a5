/* TNTP, Pajek, GraphML and networkx. */
#include <criterion/criterion.h>
#include <string.h>

#include "describe.h"
#include "support/run.h"

#define TNTP \
	"<NUMBER OF NODES> 3\t\t\n<FIRST THRU NODE> 1\n<NUMBER OF LINKS> 1\n<END OF METADATA>\n\n"
#define GRAPHML "<?xml version=\"1.0\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
#define KEY(id, name) "<key id='" id "' for='edge' attr.name='" name "' attr.type='double'"
#define EDGE(data)                                                        \
	"<graph edgedefault='directed'><edge source='a' target='b'>" data \
	"</edge></graph></graphml>"

TestSuite(networks, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

static void assert_reads_columns(const char *columns, const char *text, const char *expected)
{
	assert_reads_with((struct graph_options){.links.columns = columns}, "g", text, expected);
}

Test(networks, tntp_weighs_by_free_flow_time_however_the_header_spells_it)
{
	const char *units = TNTP "~\tTail\tHead\tCapacity\tLength (ft)\tFree Flow Time (min)\t;\n"
				 "\t1\t2\t900\t50\t1.5;\n";

	assert_reads("g", units, "3: 1>2 1.5");
	assert_reads("g",
		     TNTP "~ Init node Term node Capacity Length Free Flow Time\n1 2 9 5 4 ;\n",
		     "3: 1>2 4");
	assert_reads("g", TNTP "~ from to fftt(min) length\n1 2 4 5\n", "3: 1>2 4");
	assert_reads_columns("init_node,term_node,length", units, "3: 1>2 50");
	assert_reads_columns("head,1,3", units, "3: 2>1 900");
	assert_reads("g", TNTP "75674 2 9 5 4 ;\n", "2: 75674>2 4");
}

Test(networks, a_tntp_link_without_a_finite_time_is_closed)
{
	assert_reads(
		"g",
		"<NUMBER OF NODES> 3\n<NUMBER OF LINKS> 4\n~\tfrom\tto\tcapacity\tlength\tfftt\t;\n"
		"\t1\t2\t\t5\t4\t;\n\t1\t3\t9\t5\tinf\t;\n\t2\t3\t9\t5\t\t;\n\t3\t\t1\t9\t5\t2\t;"
		"\n",
		"3: 1>2 4, 3>1 2");
}

Test(networks, tntp_faults_are_named)
{
	assert_reads("g", TNTP, "g:5: the file ends after 0 arcs");
	assert_reads("g", TNTP "1 4 9 5 4 ;\n", "g:6: found '4'; expected a node from 1 to 3");
	assert_reads("g", TNTP "1 2 9 5 4 ;\n2 3 9 5 4 ;\n", "g:7: too many links");
	assert_reads("g", TNTP "1 2 9 ;\n", "g:6: the link has 3 fields");
	assert_reads("g", "<NUMBER OF ZONES> 2\n<TOTAL OD FLOW> 6\nOrigin 1\n",
		     "g:3: expected <NUMBER OF");
	assert_reads("g", "<NUMBER OF NODES> 2000000001\n", "g:1: the header declares");
}

Test(networks, pajek_has_arcs_edges_lists_and_matrices)
{
	assert_reads("g", "*vertices 3\n*Arcs :1 \"bus\"\n1 2 1.5 c Red\n*Edges\n2: 3 2 c Blue\n",
		     "3: 1>2 1.5, 2>3 1, 3>2 1");
	assert_reads("g", "% x\n*Network n\n*Vertices 3\n*Arcslist\n1 2 3\n*Edgeslist\n2 3\n",
		     "3: 1>2 1, 1>3 1, 2>3 1, 3>2 1");
	assert_reads("g", "*Vertices 2\n*Matrix\n0 4\n0 0\n*Partition p\n*Vertices 2\n1\n2\n",
		     "2: 1>2 4");
	assert_reads("g", "*Vertices 3 1\n*Matrix\n0 4\n", "3: 1>3 4, 3>1 4");
	assert_reads_with((struct graph_options){.links.directed = true}, "g",
			  "*Vertices 2\n*Edges\n1 2\n", "2: 1>2 1");
}

Test(networks, a_pajek_project_may_begin_with_other_data_and_list_negative_ids)
{
	assert_reads(
		"g",
		"*partition p\n*vertices 2\n1\n2\n*network n\n*vertices 3\n*arcslist\n1 -2 3\n",
		"3: 1>2 1, 1>3 1");
}

Test(networks, pajek_labels_name_the_vertices_if_all_are_distinct)
{
	const char *twice = "*Vertices 2\n1 \"a\"\n2 \"a\"\n*Arcs\n1 2\n";

	assert_reads("g", "*Vertices 3\n2 Zoo 0.1 0.2\n1 \"Old Town\"\n*Arcs\n1 2\n2 3\n",
		     "3: Old Town>Zoo 1, Zoo>3 1");
	assert_reads("g", twice, "2: 1>2 1");
	assert_remark("g", twice, "the label 'a' comes twice");
}

Test(networks, pajek_faults_are_named)
{
	assert_reads("g", "*Vertices 2\n*Arcs\n1 3\n",
		     "g:3: found '3'; expected a vertex from 1 to 2");
	assert_reads("g", "*Vertices 2\n*Arcs\n1 2 nan\n", "g:3: the weight is 'nan'");
	assert_reads("g", "*Vertices 2\n1 a\n", "g:2: the file ends early");
	assert_reads("g", "*Vertices 2\n*Matrix\n0 1\n", "g:3: the matrix ends early");
	assert_reads("g", "*Vertices 2\n*Links\n", "g:2: found '*Links'");
}

Test(networks, graphml_heeds_edgedefault_keys_and_their_defaults)
{
	const char *two = GRAPHML KEY("t", "time") "/>" KEY("l", "length") "/>" EDGE(
		"<data key='t'>3</data><data key='l'>\n 4.5 \n</data>");

	assert_reads("g",
		     GRAPHML KEY("d", "weight") "><default>2</default></key>"
						"<graph edgedefault='undirected'><node "
						"id='lone'/><edge source='a' target='b'/>"
						"<edge source='b' target='c' directed='true'><data "
						"key='d'>5</data></edge>"
						"</graph></graphml>",
		     "4: a>b 2, b>a 2, b>c 5");
	assert_reads("g", two, "2: a>b 4.5");
	assert_remark("g", two, "'length', not 'time'");
	assert_reads_columns("source,target,time", two, "2: a>b 3");
	assert_reads("g",
		     GRAPHML KEY("i", "weight") "/>" KEY("f", "weight") "/>" EDGE(
			     "<data key='f'>7</data>"),
		     "2: a>b 7");
	assert_reads("g", GRAPHML EDGE("<data key='x'><edge source='p' target='q'/></data>"),
		     "2: a>b 1");
}

Test(networks, graphml_asks_about_what_it_leaves_unsaid)
{
	const char *blank = GRAPHML KEY("d", "weight") "/>" EDGE(
		"<data key='d'>5</data></edge><edge source='b' target='c'>");

	assert_reads("g", blank, "g:2: the weight is missing");
	assert_reads_with(
		(struct graph_options){.has_default_weight = true, .default_weight.exact = true},
		"g", blank, "3: a>b 5, b>c 0");
	assert_reads("g", GRAPHML KEY("d", "weight") "/>" EDGE(""), "2: a>b 1");
	assert_reads("g", GRAPHML KEY("t", "time") "/>" EDGE("<data key='t'>1285399493</data>"),
		     "g:2: 'time' looks like a timestamp");
	assert_reads("g", GRAPHML "<graph><edge source='a' target='b'/>",
		     "g:2: the graph has no edgedefault");
}

Test(networks, graphml_that_nests_without_end_is_refused_early)
{
	char text[4000] = "<graphml><graph>";

	for (char *end = text + strlen(text); end + 4 < text + sizeof text;)
		end = stpcpy(end, "<a>");
	assert_reads("g", text, "g:1: the elements are nested over 1000 deep");
}

Test(networks, graphml_faults_are_named_and_no_other_file_is_read)
{
	write_file("number", "5");
	assert_reads("g",
		     "<!DOCTYPE graphml [<!ENTITY e SYSTEM 'number'>]>\n<graphml>" KEY(
			     "d", "weight") "/>" EDGE("<data key='d'>&e;</data>"),
		     "g:2: bad XML: error in processing external entity");
	assert_reads("g", GRAPHML "<graph>", "g:3: bad XML");
	assert_reads("g", GRAPHML KEY("d", "weight") "/>" EDGE("<data key='d'>NaN</data>"),
		     "g:2: the weight is 'NaN'");
	assert_reads("g", GRAPHML "<graph><edge source='a'/>", "g:2: the element has no target");
	assert_reads("g", GRAPHML "<graph><hyperedge/>", "g:2: found a <hyperedge>");
	assert_reads("g", GRAPHML "<graph/><graph/>", "g:2: found a second <graph>");
	assert_reads("g", "<?xml version='1.0'?><gexf/>", "g:1: this XML is <gexf>");
}

Test(networks, networkx_attributes_hold_the_weight)
{
	const char *text =
		"a b {'name': \"x, 'weight': 9}\", 'at': [1, {2: 3}], 'weight': 3, 'km': 4}\n";

	assert_reads("g", text, "2: a>b 3");
	assert_reads_columns("source,target,km", text, "2: a>b 4");
	assert_reads_columns("1,2", text, "2: a>b 1");
	assert_reads("g", "1\t2\t{}\n2\t3\t{'length': np.float64(2.5)}\n", "3: 1>2 1, 2>3 2.5");
	assert_reads("g", "a b {'weight': None}\n", "g:1: the weight is 'None'");
	assert_reads("g", "a b {'weight': 3\n", "g:1: found '{'weight': 3'; expected attributes");
}
