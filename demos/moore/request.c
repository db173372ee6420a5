#include "moore/request.h"

#include <float.h>

#include "common/alloc.h"
#include "common/output.h"

enum {
	KEY_SOURCE = 0x100,
	KEY_TARGET,
	KEY_SOURCES,
	KEY_TARGETS,
	KEY_PAIRS,
	KEY_STEPS,
	KEY_ALGORITHM,
	KEY_DELTA,
	KEY_FORMAT,
	KEY_UNDIRECTED,
	KEY_DEFAULT_WEIGHT,
	KEY_REVERSE,
	KEY_GENERATE,
	KEY_WEIGHTS,
	KEY_POTENTIAL,
	KEY_SAVE,
	KEY_OUTPUT,
	KEY_VERIFY,
	KEY_COMPARE,
	KEY_PLOT,
	KEY_MPI,
};

static const struct argp_option options[] = {
	{NULL, 0, NULL, 0, "The graph:", 1},
	{"format", KEY_FORMAT, "NAME", 0,
	 "dimacs, mtx, metis, edges, csv, tntp, pajek, graphml, matrix or networkx (default auto: "
	 "by extension, else by the first lines)",
	 0},
	{"undirected", KEY_UNDIRECTED, NULL, 0, "Let every arc be used both ways", 0},
	{"default-weight", KEY_DEFAULT_WEIGHT, "W", 0, "For an arc whose weight is blank or NA", 0},
	{"generate", KEY_GENERATE, "SHAPE", 0,
	 "Make a graph: grid:ROWSxCOLUMNS, kron:SCALE, path:VERTICES or star:VERTICES", 0},
	{"weights", KEY_WEIGHTS, "LEAST..GREATEST", 0,
	 "Generated weights (default 1..10000; for kron 1..255)", 0},
	{"potential", KEY_POTENTIAL, "MAX", 0,
	 "Make generated arcs negative, but no cycle, by vertex potentials up to MAX", 0},
	{"save", KEY_SAVE, "FILE", 0,
	 "Write the graph as DIMACS, or as its extension says: .mtx, .wel, .csv, .tsv, .gz", 0},

	{NULL, 0, NULL, 0, "The search:", 2},
	{"source", KEY_SOURCE, "ID", 0, "Where paths start (default: the first vertex)", 0},
	{"target", KEY_TARGET, "ID", 0, "Print a shortest path to this vertex", 0},
	{"reverse", KEY_REVERSE, NULL, 0, "Find the distances to the source, not from it", 0},
	{"algorithm", KEY_ALGORITHM, "NAME", 0,
	 "auto (default), fifo, buckets, owner, dijkstra or tarjan", 0},
	{"delta", KEY_DELTA, "WIDTH", 0, "The width of a bucket (default: chosen from the graph)",
	 0},
	{"mpi", KEY_MPI, NULL, 0, "Share the graph among the ranks that mpirun or srun starts", 0},

	{NULL, 0, NULL, 0, "Many queries, which give CSV rows of source,target,distance:", 3},
	{"sources", KEY_SOURCES, "FILE", 0, "From each vertex that the file lists", 0},
	{"targets", KEY_TARGETS, "FILE", 0,
	 "To each vertex that the file lists (default: --target, or every vertex)", 0},
	{"pairs", KEY_PAIRS, "FILE", 0, "From the first vertex of each row to the second", 0},

	{NULL, 0, NULL, 0, "The result:", 4},
	{"output", KEY_OUTPUT, "FILE", 0,
	 "Write vertex,distance,parent, or the rows of many queries, as CSV", 0},
	{"verify", KEY_VERIFY, NULL, 0, "Check the result as a certificate", 0},
	{"steps", KEY_STEPS, NULL, 0,
	 "Show the queue and the distances after each step of Moore's method, on a small graph", 0},
	{"compare", KEY_COMPARE, NULL, 0, "Time each algorithm on each topology", 0},
	{"plot", KEY_PLOT, "FILE", 0, "Draw the times of --compare as SVG", 0},
	{0},
};

bool request_takes_stdout(const struct request *request)
{
	return output_is_stdout(request->output) || output_is_stdout(request->save) ||
	       output_is_stdout(request->plot);
}

static void require(bool holds, const char *message)
{
	if (!holds)
		fail("%s", message);
}

static void check_outputs(const struct request *request)
{
	const char *const flags[] = {"--output", "--save", "--plot", "--trace"};
	const char *const paths[] = {request->output, request->save, request->plot,
				     request->pool.trace};
	const char *const inputs[] = {request->path, request->sources, request->targets,
				      request->pairs};

	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		for (size_t input = 0; input < COUNT_OF(inputs); input++)
			output_refuse_input(flags[i], paths[i], inputs[input]);
		for (size_t earlier = 0; earlier < i; earlier++)
			output_refuse_same(flags[i], paths[i], flags[earlier], paths[earlier]);
		output_check(paths[i]);
	}
}

static bool is_stdin(const char *path)
{
	return path && strcmp(path, "-") == 0;
}

static void check_queries(const struct request *request)
{
	require(!request->pairs || (!request->source && !request->sources && !request->target &&
				    !request->targets),
		"--pairs names both ends; leave out the other sources and targets");
	require(!request->source || !request->sources, "both --source and --sources; expected one");
	require(!request->target || !request->targets, "both --target and --targets; expected one");
	require(!request->verify && !request->compare && !request->steps && !request->mpi &&
			!request->algorithm,
		"--verify, --compare, --steps, --mpi and --algorithm are for one search, not for "
		"many queries");
	require(is_stdin(request->path) + is_stdin(request->sources) + is_stdin(request->targets) +
				is_stdin(request->pairs) <=
			1,
		"two files would come from standard input; give one of them a name");
}

/* Set what other options imply. */
static void complete_request(struct request *request)
{
	if (request_has_queries(request) && !request->output && !request->json)
		request->output = "-";
	if (request->steps && !request->algorithm && !request->compare)
		request->algorithm = ALGORITHM_FIFO;
}

static void check_request(const struct request *request)
{
	bool generated = request->recipe.shape;
	int on_stdout = request->json + output_is_stdout(request->output) +
			output_is_stdout(request->save) + output_is_stdout(request->plot);

	if (request_has_queries(request))
		check_queries(request);
	require(request->path || generated,
		"no graph; expected a file, - or --generate: see --help");
	require(!request->path || !generated, "both a file and --generate; expected one graph");
	require(generated || (!request->recipe.weights && !request->recipe.potential),
		"--weights and --potential need --generate");
	if (generated && (request->reading.format || request->reading.links.first_given))
		fail("--%s needs a file, not --generate",
		     request->reading.format ? "format" : request->reading.links.first_given);
	require(!request->reading.undirected || !request->reading.links.directed,
		"both --directed and --undirected; expected one");
	require(!request->reading.reversed || !request->save,
		"--save would write the arcs turned round; leave out --reverse");
	require(!request->reading.undirected || !request->recipe.potential,
		"--potential makes a directed graph; leave out --undirected");
	require(request->compare || !request->plot, "--plot needs --compare");
	require(!request->compare || !request->output,
		"--compare writes no distances; for its picture, use --plot instead of --output");
	require(!request->compare ||
			(!request->target && !request->pool.stats && !request->pool.trace),
		"--target, --stats and --trace need a single run, not --compare");
	require(!request->steps || request->algorithm == ALGORITHM_FIFO,
		"--steps shows the algorithm fifo; leave out --algorithm and --compare");
	require(on_stdout <= 1, "two results would go to standard output; give one of them a file");
	require(!request->mpi || (!request->compare && !request->save && !request->steps),
		"--compare, --save and --steps need the whole graph in one process; leave out "
		"--mpi");
	require(!request->mpi || request->algorithm == ALGORITHM_AUTO ||
			request->algorithm == ALGORITHM_OWNER,
		"--mpi runs the algorithm owner; leave out --algorithm");
	if (!request->writes_nothing)
		check_outputs(request);
}

static error_t parse_plain_option(struct request *request, int key, const char *value)
{
	const char **const texts[KEY_MPI + 1] = {[KEY_SOURCE] = &request->source,
						 [KEY_TARGET] = &request->target,
						 [KEY_SOURCES] = &request->sources,
						 [KEY_TARGETS] = &request->targets,
						 [KEY_PAIRS] = &request->pairs,
						 [KEY_GENERATE] = &request->recipe.shape,
						 [KEY_WEIGHTS] = &request->recipe.weights,
						 [KEY_SAVE] = &request->save,
						 [KEY_OUTPUT] = &request->output,
						 [KEY_PLOT] = &request->plot};
	bool *const flags[KEY_MPI + 1] = {[KEY_UNDIRECTED] = &request->reading.undirected,
					  [KEY_REVERSE] = &request->reading.reversed,
					  [KEY_STEPS] = &request->steps,
					  [KEY_MPI] = &request->mpi,
					  [KEY_VERIFY] = &request->verify,
					  [KEY_COMPARE] = &request->compare};
	const char **text = key <= KEY_MPI ? texts[key] : NULL;
	bool *flag = key <= KEY_MPI ? flags[key] : NULL;

	if (text && *text && (key == KEY_SOURCE || key == KEY_TARGET) && !request->writes_nothing)
		notice("%s is repeated, and only the last counts, '%s'; --sources, --targets and "
		       "--pairs take many",
		       key == KEY_SOURCE ? "--source" : "--target", value);
	if (text)
		*text = value;
	if (flag)
		*flag = true;
	return text || flag ? 0 : ARGP_ERR_UNKNOWN;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct request *request = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &request->json;
		state->child_inputs[1] = &request->recipe.seed;
		state->child_inputs[2] = &request->pool;
		state->child_inputs[3] = &request->reading.links;
		return 0;
	case ARGP_KEY_ARG:
		if (request->path)
			fail("a second graph, '%s'; expected one", value);
		request->path = value;
		return 0;
	case KEY_ALGORITHM:
		request->algorithm = option_choice("--algorithm", value,
						   (struct choices)CHOICES(algorithm_names));
		return 0;
	case KEY_FORMAT:
		request->reading.format = option_choice(
			"--format", value, (struct choices)CHOICES(graph_format_names));
		return 0;
	case KEY_DELTA:
		request->delta = option_real("--delta", value, DBL_MIN, DBL_MAX);
		return 0;
	case KEY_POTENTIAL:
		request->recipe.potential = option_unsigned("--potential", value, 0, INT32_MAX);
		return 0;
	case KEY_DEFAULT_WEIGHT:
		if (!decimal_parse(value, strlen(value), '.', &request->reading.default_weight))
			fail("--default-weight is '%.60s'; expected a number", value);
		request->reading.has_default_weight = true;
		return 0;
	case ARGP_KEY_END:
		complete_request(request);
		check_request(request);
		return 0;
	default:
		return parse_plain_option(request, key, value);
	}
}

static const struct argp_child children[] = {
	{.argp = &json_argp},
	{.argp = &seed_argp},
	{.argp = &pool_argp},
	{.argp = &links_argp, .header = "Tables and edge lists:", .group = 5},
	{0},
};

const struct argp request_argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "GRAPH\n--generate SHAPE",
	.doc = "Find the shortest paths from one vertex of a graph, or from many. GRAPH is a "
	       "DIMACS, Matrix "
	       "Market, METIS, TNTP, Pajek or GraphML file, an edge list, a table or an adjacency "
	       "matrix, gzipped or not, or - for standard input. "
	       "Weights may be negative; a negative cycle that the source reaches is printed, "
	       "with exit status 1."
	       "\vExample:\n"
	       "  wpool-moore --generate grid:4x4 --source 1 --target 16 --verify",
	.children = children,
};
