#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/alloc.h"
#include "describe.h"
#include "support/run.h"

#define MATRIX "%%MatrixMarket matrix coordinate "

static const struct graph_options defaults;

TestSuite(faults, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

Test(faults, dimacs_names_the_line_and_the_cause)
{
	assert_reads("g.gr", "c only\n", "g.gr:1: the file holds no graph");
	assert_reads("g.gr", "a 1 2 3\n", "g.gr:1: found 'a 1 2 3'; expected 'p sp");
	assert_reads("g.gr", "p sp 0 0\n", "g.gr:1: the file holds no graph");
	assert_reads("g.gr", "p sp 3 2\na 1 2 5\n", "g.gr:2: the file ends after 1 arcs");
	assert_reads("g.gr", "p sp 3 1\na 1 2 5\nc\na 1 2 5\n", "g.gr:4: too many arcs");
	assert_reads("g.gr", "p sp 3 1\na 1 4 5\n",
		     "g.gr:2: found '4'; expected a vertex from 1 to 3");
	assert_reads("g.gr", "p sp 3 1\na 0 1 5\n", "g.gr:2: found '0'");
	assert_reads("g.gr", "p sp 3 1\na 18446744073709551617 1 5\n", "g.gr:2: found '1844");
	assert_reads("g.gr", "p sp 3 1\na 1 2", "g.gr:2: the line ends early; expected a weight");
	assert_reads("g.gr", "p sp 3 1\na 1 2 3 4\n", "g.gr:2: found '4'; expected the end");
	assert_reads("g.gr", "p sp 3 1\np sp 3 1\n", "g.gr:2: found 'p'");
}

Test(faults, a_header_past_the_limits_is_refused)
{
	assert_reads("g.gr", "p sp 3 1000000000000\n",
		     "g.gr:1: the header declares 1000000000000 arcs");
	assert_reads("g.gr", "p sp 2000000001 0\n",
		     "g.gr:1: the header declares 2000000001 vertices");
	assert_reads("g.mtx", MATRIX "real symmetric\n2 2 2000000001\n",
		     "g.mtx:2: the header declares");
	assert_reads("g.graph", "2 99999999999999999999999\n", "g.graph:1: the header declares");
	assert_reads("g.gr", "p sp -3 1\n", "g.gr:1: found '-3'; expected a count of vertices");
}

Test(faults, a_caller_may_lower_the_limit_on_vertices)
{
	struct graph_options few = {.max_vertices = 3};

	assert_reads_with(few, "g.gr", "p sp 4 0\n", "g.gr:1: the header declares 4 vertices");
	assert_reads_with(few, "g.txt", "1 2\n3 4\n", "g.txt:2: too many vertices; the limit is 3");
	assert_reads_with(few, "g.csv", "\"a\",b\nc,d\n", "g.csv:2: too many vertices");
}

Test(faults, mtx_refuses_what_is_no_graph)
{
	assert_reads("g.mtx", "2 2 1\n1 2 3\n", "g.mtx:1: found '2 2 1'; expected '%%MatrixMarket");
	assert_reads("g.mtx", "%%MatrixMarket matrix array real general\n",
		     "g.mtx:1: the banner has 'array'");
	assert_reads("g.mtx", MATRIX "complex general\n", "g.mtx:1: the banner has 'complex'");
	assert_reads("g.mtx", MATRIX "real general\n2 3 0\n", "g.mtx:2: the matrix is 2 by 3");
	assert_reads("g.mtx", MATRIX "real general\n2 2 2\n1 2 3\n", "g.mtx:3: the file ends");
	assert_reads("g.mtx", MATRIX "real skew-symmetric\n2 2 1\n1 1 3\n",
		     "g.mtx:3: found a diagonal");
}

Test(faults, metis_checks_its_counts)
{
	assert_reads("g.graph", "3 2\n2\n1\n", "g.graph:3: the file ends after 2 arcs");
	assert_reads("g.graph", "2 2\n2\n1\n1\n", "g.graph:4: too many lines");
	assert_reads("g.graph", "2 1 1\n2\n1 5\n", "g.graph:2: the line ends early");
	assert_reads("g.graph", "2 1 2\n", "g.graph:1: the weight flags are '2'");
}

Test(faults, an_edge_list_needs_two_vertices_and_a_finite_weight)
{
	assert_reads("g.txt", "", "g.txt: there are no rows");
	assert_reads("g.txt", "0 1 1\n1 2 nan\n", "g.txt:2: the weight is 'nan'");
	assert_reads("g.txt", "0 1 -inf\n", "g.txt:1: the weight is '-inf'");
	assert_reads("g.txt", "0 1 1e999\n", "g.txt:1: the weight is '1e999'");
	assert_reads("g.txt", "0\t1\t#N/A\n", "g.txt:1: the weight is '#N/A'");
	assert_reads("g.txt", "0 1 2,500\n", "g.txt:1: the weight '2,500' is ambiguous");
	assert_reads("g.txt", "0 1\n\n2\n", "g.txt:3: the row is no link");
	assert_reads("g.txt", "3\n2\n0 1\n", "g.txt:3: the file ends after 1 rows");
	assert_reads("g.txt", "a b\nK\xf6ln b\n", "g.txt:2: a vertex's name is not UTF-8");
}

Test(faults, what_is_not_a_text_file_is_refused)
{
	assert_holds(defaults, "absent.gr", "absent.gr: cannot read");
	cr_assert_eq(mkdir("folder", 0700), 0);
	assert_holds(defaults, "folder", "folder:1: cannot read");
	write_bytes("g.txt", "a b\nc\0d\n", 8);
	assert_holds(defaults, "g.txt", "g.txt:2: found a NUL byte");
	write_bytes("g.csv", "a,b\nc,d\ne\0f\n", 12);
	assert_holds(defaults, "g.csv", "g.csv:3: found a NUL byte");
}

Test(faults, other_archives_and_formats_are_named)
{
	char tar[1024] = "graph.txt";

	write_bytes("g.csv", "\3757zXZ\0\0", 7);
	assert_holds(defaults, "g.csv", "g.csv: this is compressed with xz");
	assert_reads("g", "BZh91AY&SY", "g: this is compressed with bzip2");
	assert_reads("g", "PK\3\4", "g: this is a zip archive");
	memcpy(tar + 257, "ustar", sizeof "ustar");
	write_bytes("g", tar, sizeof tar);
	assert_holds(defaults, "g", "g: this is a tar archive");
	assert_reads("g", "Creator \"x\"\ngraph\n[\n node [ id 1 ]\n]\n", "g: this is GML");
	assert_reads("g", "digraph G {\n a -> b\n}\n", "g: this is Graphviz's DOT");
	assert_reads("g", "{\"nodes\": [1, 2]}\n", "g: this is JSON");
	assert_reads("g", "graph node 2\n", "2: graph>node 2");
}

/* Write two members, of which the second loses its first bytes, and then some zeros. */
static void write_members(long lost, size_t zeros)
{
	char bytes[256] = "";

	write_gzip("g.gz", "b c 2\n");

	FILE *file = fopen("g.gz", "rb");

	fseek(file, lost, SEEK_SET);

	size_t size = fread(bytes, 1, sizeof bytes, file);

	fclose(file);
	write_gzip("g.gz", "a b 1\n");
	file = fopen("g.gz", "ab");
	fwrite(bytes, 1, size + zeros, file);
	fclose(file);
}

Test(faults, each_member_of_a_gzip_file_must_be_whole)
{
	write_members(0, 50);
	assert_holds(defaults, "g.gz", "3: a>b 1, b>c 2");
	write_members(1, 0);
	assert_holds(defaults, "g.gz", "g.gz:2: the gzip stream is damaged");
}

Test(faults, an_endless_line_is_refused)
{
	size_t size = 17 << 20;
	char *text = memset(xmalloc(size, 1), 'a', size);

	write_bytes("g.txt", text, size);
	free(text);
	assert_holds(defaults, "g.txt", "g.txt:1: the line is too long");
}

static void assert_gzip_fault(const char *path, long offset)
{
	struct graph graph;
	struct problem problem;

	cr_assert_not(graph_read(&graph, path, &defaults, &problem), "at byte %ld", offset);
	cr_assert(strstr(problem.text, "gzip"), "at byte %ld: %s", offset, problem.text);
}

Test(faults, a_gzip_stream_cut_or_damaged_anywhere_is_called_so)
{
	static const char *const paths[] = {"g.txt.gz", "g.csv.gz"};
	static const char *const texts[] = {"10 20 30\n20 31 40\n31 47 5\n",
					    "1,2,30\n2,3,40\n3,4,5\n"};
	enum {
		GZIP_HEADER_BYTES = 10
	};

	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		unsigned char bytes[128];

		write_gzip(paths[i], texts[i]);

		FILE *file = fopen(paths[i], "rb");
		long size = (long)fread(bytes, 1, sizeof bytes, file);

		fclose(file);
		for (long offset = GZIP_HEADER_BYTES; offset < size; offset++) {
			write_bytes(paths[i], bytes, (size_t)offset);
			assert_gzip_fault(paths[i], offset);
			bytes[offset] ^= 1;
			write_bytes(paths[i], bytes, (size_t)size);
			assert_gzip_fault(paths[i], offset);
			bytes[offset] ^= 1;
		}
	}
}
