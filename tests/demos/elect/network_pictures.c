/* The pictures of a network and of its nodes' views. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "show/placement.h"
#include "support/run.h"

TestSuite(network_pictures, .timeout = 240, .init = scratch_enter, .fini = scratch_leave);

#define PORT(number) BLUE "\" text-anchor=\"middle\" font-weight=\"bold\">" number "<"

Test(network_pictures, show_ports_classes_and_the_leader)
{
	RUN(ELECT, "probes", "--network=1 / 0 2 / 3 1 / 2", "--draw-network=even.svg");
	write_file("g.csv", "from,to\n<a&b>,c\nc,d\n");
	RUN(ELECT, "probes", "--graph=g.csv", "--draw-network=odd.svg");

	const char *even = read_svg("even.svg"), *odd = read_svg("odd.svg");

	cr_assert_eq(occurrences(even, PORT("1")), 4);
	cr_assert_eq(occurrences(even, PORT("2")), 2);
	cr_assert_eq(occurrences(even, ">class 1<"), 3, "two nodes, and the legend");
	cr_assert_null(strstr(even, GREEN));
	assert_contains(odd, ">&lt;a&amp;b&gt;<");
	/* Nodes are drawn in order, and the leader's rim comes between the first and its own name.
	 */
	assert_contains(strstr(strstr(odd, "a&amp;b"), GREEN), ">c<");
}

Test(network_pictures, take_loops_double_links_and_one_node)
{
	assert_contains(RUN(ELECT, "hs", "--ring=1", "--draw-network=-").out, PORT("1,2"));
	cr_assert_eq(occurrences(RUN(ELECT, "hs", "--ring=2", "--draw-network=-").out, PORT("1,2")),
		     2);
	cr_assert_eq(
		RUN(ELECT, "views", "--ring=1", "--draw-network=n.svg", "--draw-view=v.svg").status,
		0);
	cr_assert(!strstr(read_svg("n.svg"), "nan") && !strstr(read_svg("v.svg"), "nan"));
}

static void assert_clear(const struct network *network, const struct placement *placement,
			 double radius)
{
	const struct svg_point *nodes = placement->nodes;

	for (uint32_t v = 0; v < network->n; v++) {
		for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++) {
			uint32_t head = network->heads[arc];

			for (uint32_t w = 0; w < network->n; w++)
				cr_assert(w == v || w == head ||
					  distance_to_segment(nodes[w], nodes[v], nodes[head]) >
						  placement->port_distance);
		}
		for (uint32_t w = 0; w < v; w++)
			cr_assert_gt(distance(nodes[v], nodes[w]), 2 * radius);
	}
}

Test(network_pictures, no_link_runs_through_a_node_or_its_ports)
{
	static const char *const shapes[] = {"path:2",   "ring:9",       "star:12",  "complete:7",
					     "grid:4x5", "hypercube:16", "random:20"};

	for (size_t i = 0; i < COUNT_OF(shapes); i++) {
		struct network network;
		struct problem problem;
		const char *phrase;

		cr_assert(network_shape(&network, shapes[i], 1, &phrase, &problem));

		struct placement placement = place_nodes(&network, 26);

		assert_clear(&network, &placement, 26);
		cr_assert_not(placement.crowded, "%s", shapes[i]);
		free(placement.nodes);
		network_free(&network);
	}
	assert_contains(RUN(ELECT, "floodmax", "--shape=complete:24", "--draw-network=-").out,
			"too dense");
}

/* The hops of the trees, in the order in which a walk from the left meets them. */
static void assert_hops(const char *svg, const char *expected)
{
	static const char mark[] = "font-weight=\"bold\">";
	char hops[256] = "", *end = hops;

	while ((svg = strstr(svg, mark))) {
		svg += strlen(mark);
		if (svg[1] == ':')
			end += sprintf(end, "%.3s ", svg);
	}
	cr_assert_str_eq(hops, expected);
}

Test(network_pictures, a_view_has_every_walk_to_its_depth)
{
	/* The middle's string is (1.1(1.1())10.1(1.10())). */
	assert_hops(RUN(ELECT, "views", "--shape=path:3", "--draw-view=-", "--view-of=1").out,
		    "1:1 1:1 2:1 1:2 ");
	assert_hops(RUN(ELECT, "probes", "--shape=path:3", "--draw-view=-", "--view-of=0,2",
			"--view-depth=1")
			    .out,
		    "1:1 1:2 ");
	assert_contains(RUN(ELECT, "probes", "--ring=7", "--workers=1", "--draw-view=-").out,
			"Views to depth 5");
}

#define PETERSEN "--network=1 4 5/0 2 6/1 3 7/2 4 8/0 3 9/0 7 8/1 8 9/2 5 9/3 5 6/4 6 7"

Test(network_pictures, need_no_run_if_anonymous)
{
	static const char *const names[] = {"views", "view-bits", "probes", "one-bit"};

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		cr_assert_eq(
			RUN(ELECT, names[i], "--shape=grid:3x3", "--draw-network=n.svg").status, 0);
		cr_assert_eq(occurrences(read_svg("n.svg"), GREEN), 2,
			     "the leader, and the legend");
		cr_assert_eq(RUN(ELECT, names[i], PETERSEN, "--draw-view=v.svg").status, 0);
		assert_contains(read_svg("v.svg"), "The view of node 0");
	}
	assert_contains(RUN(ELECT, "views", "--ring=40", "--draw-view=-").out, "impossible");
	cr_assert_eq(RUN(ELECT, "views", PETERSEN, "--draw-view=v.svg", "--json").status, 2,
		     "the counts need a run");
}

Test(network_pictures, are_the_same_without_a_run)
{
	cr_assert_str_eq(
		RUN(ELECT, "views", "--shape=grid:2x4", "--draw-network=-").out,
		RUN(ELECT, "views", "--shape=grid:2x4", "--draw-network=-", "--budget=20000000")
			.out);
	assert_contains(RUN(ELECT, "views", "--shape=grid:2x4", "--draw-network=-").err, "alone");
}

Test(network_pictures, a_one_way_ring_has_arrows_and_no_ports)
{
	static const char *const names[] = {"chang-roberts", "timeslice", "timeslice-max",
					    "variable-speeds", "floodmax"};
	size_t plain = occurrences(RUN(ELECT, "hs", "--ring=5", "--draw-network=-").out, "<path");

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *svg = RUN(ELECT, names[i], "--ring=5", "--draw-network=-").out;

		cr_assert_eq(occurrences(svg, "<path"), plain + 5, "%s", names[i]);
		cr_assert_null(strstr(svg, BLUE), "%s", names[i]);
	}
}
