/* The command that compares algorithms over sizes and orders. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/setup.h"
#include "common/json.h"
#include "common/output.h"
#include "common/program.h"
#include "common/progress.h"
#include "show/sweep_report.h"

enum {
	KEY_SIZES = 0x100,
	KEY_TRIALS,
	KEY_SHAPE,
	KEY_PLOT
};

enum {
	DEFAULT_TRIALS = 10,
	MAX_TRIALS = 1000 * 1000
};

struct sweep_request {
	const char *algorithms, *sizes, *shape, *plot;
	unsigned trials;
	struct engine_flags engine;
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct sweep_request *request = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &request->engine;
		return 0;
	case ARGP_KEY_ARG:
		if (request->algorithms)
			return ARGP_ERR_UNKNOWN;
		request->algorithms = value;
		return 0;
	case KEY_SIZES:
		request->sizes = value;
		return 0;
	case KEY_TRIALS:
		request->trials = (unsigned)option_unsigned("--trials", value, 1, MAX_TRIALS);
		return 0;
	case KEY_SHAPE:
		if (strchr(value, ':'))
			fail("--shape is '%.60s'; expected a name alone, as --sizes gives N",
			     value);
		request->shape = value;
		return 0;
	case KEY_PLOT:
		request->plot = value;
		return 0;
	case ARGP_KEY_END:
		if (!request->algorithms || !request->sizes)
			fail("sweep needs algorithms and sizes, as in 'sweep lcr,hs --sizes "
			     "8,16,32'");
		if (request->engine.json)
			output_refuse_stdout("--plot", request->plot, "--json");
		output_refuse_same("--plot", request->plot, "--trace", request->engine.pool.trace);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{"sizes", KEY_SIZES, "LIST", 0, "Numbers of processes, such as 8,16,32", 0},
	{"trials", KEY_TRIALS, "N", 0, "Random orders at each size (default 10)", 0},
	{"shape", KEY_SHAPE, "NAME", 0, "Not a ring, but a path, star, grid or other shape", 0},
	{"plot", KEY_PLOT, "FILE", 0, "Plot messages and rounds against n, as SVG", 0},
	{0},
};

static const struct argp_child children[] = {{.argp = &engine_argp}, {0}};

const struct argp sweep_argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "ALGORITHM[,ALGORITHM...]",
	.doc = "Count messages and rounds at several sizes, beside the bounds. Each size is run in "
	       "orders that are known to be good and bad, and in random ones.\v"
	       "Example:\n"
	       "  wpool-elect sweep lcr,hs --sizes 8,16,32,64,128,256 --plot sweep.svg",
	.children = children,
};

static int compare_sizes(const void *left, const void *right)
{
	return (int)*(const uint64_t *)left - (int)*(const uint64_t *)right;
}

/* Lay out the surveys: for each algorithm, the sizes in ascending order. */
static void plan(struct sweep *sweep, const struct sweep_request *request)
{
	uint64_t *sizes = option_unsigned_list("--sizes", request->sizes, 1, NETWORK_MAX_NODES,
					       &sweep->size_count);
	char *copy = xstrdup(request->algorithms), *names = copy;
	size_t capacity = 0;

	qsort(sizes, sweep->size_count, sizeof(*sizes), compare_sizes);
	for (size_t i = 1; i < sweep->size_count; i++)
		if (sizes[i] == sizes[i - 1])
			fail("--sizes has %u twice; expected distinct sizes", (unsigned)sizes[i]);
	do {
		const struct algorithm *algorithm = algorithm_named(strsep(&names, ","));

		sweep->surveys = xgrow(sweep->surveys, &capacity, sweep->count + sweep->size_count,
				       sizeof(*sweep->surveys));
		for (size_t i = 0; i < sweep->size_count; i++)
			sweep->surveys[sweep->count++] =
				(struct survey){.algorithm = algorithm, .n = (uint32_t)sizes[i]};
	} while (names);
	free(copy);
	free(sizes);
}

static void run_survey(struct survey *survey, const struct sweep_request *sweep,
		       const struct engine *engine)
{
	char *shape = sweep->shape ? xasprintf("%s:%u", sweep->shape, survey->n) : NULL;
	struct request request = {
		.algorithm = survey->algorithm,
		.ring = survey->n,
		.shape = shape,
		.engine = sweep->engine,
	};
	struct setup setup;
	struct problem problem;

	setup_build(&setup, &request);
	progress_begin(survey->algorithm->name, 0);
	if (!survey_orders(&setup.election, &setup.network, engine, sweep->trials, survey,
			   &problem))
		fail("at size %u: %s", survey->n, problem.text);
	progress_end();
	setup_free(&setup);
	free(shape);
}

int sweep_command(int argc, char **argv)
{
	struct sweep_request request = {.trials = DEFAULT_TRIALS, .engine.kind = ENGINE_POOL};
	struct sweep sweep = {0};
	int status = STATUS_DONE;

	parse_command_line(argc, argv, &request);
	plan(&sweep, &request);
	sweep.shape = request.shape ? request.shape : "ring";
	output_check(request.plot);

	struct engine engine = engine_start(&request.engine, sweep.surveys[sweep.count - 1].n);
	FILE *text = output_is_stdout(request.plot) ? stderr : stdout;

	for (size_t i = 0; i < sweep.count; i++)
		run_survey(&sweep.surveys[i], &request, &engine);
	if (request.plot) {
		FILE *svg = output_open(request.plot);

		sweep_plot(svg, &sweep);
		output_close(svg);
	}

	json_t *json = request.engine.json ? sweep_json(&sweep) : NULL;

	if (!json)
		sweep_print(text, &sweep);
	pool_finish(engine.pool, &request.engine.pool, json, text);
	if (json)
		json_print(stdout, json);
	for (size_t i = 0; i < sweep.count; i++) {
		if (sweep.surveys[i].finding)
			status = STATUS_BAD_NEWS;
		free(sweep.surveys[i].finding);
	}
	free(sweep.surveys);
	return status;
}
