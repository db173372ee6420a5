/* The command that compares algorithms over sizes and orders. */
#include <inttypes.h>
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
	KEY_LEAST_UIDS,
	KEY_TRIALS,
	KEY_SHAPE,
	KEY_PLOT
};

enum {
	DEFAULT_TRIALS = 10,
	MAX_TRIALS = 1000 * 1000
};

#define USUAL_LEAST_UIDS "1,2,4,8,16"

struct sweep_request {
	const char *algorithms, *sizes, *least_uids, *shape, *plot;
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
	case KEY_LEAST_UIDS:
		request->least_uids = value;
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
	{"least-uids", KEY_LEAST_UIDS, "LIST", 0,
	 "Where the UIDs start (default " USUAL_LEAST_UIDS
	 " if an algorithm's time depends on that, or else 1)",
	 0},
	{"trials", KEY_TRIALS, "N", 0, "Random orders at each size (default 10)", 0},
	{"shape", KEY_SHAPE, "NAME", 0, "Not a ring, but a path, star, grid or other shape", 0},
	{"plot", KEY_PLOT, "FILE", 0, "Plot all that the tables show, as SVG", 0},
	{0},
};

static const struct argp_child children[] = {{.argp = &engine_argp}, {0}};

const struct argp sweep_argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "ALGORITHM[,ALGORITHM...]",
	.doc = "Count messages, rounds and bits at several sizes, beside the bounds. Each size is "
	       "run in "
	       "orders that are known to be good and bad, and in random ones. Bits are shown if an "
	       "algorithm is anonymous.\v"
	       "Examples:\n"
	       "  wpool-elect sweep hs,timeslice,variable-speeds --sizes 8,16,32 --plot trade.svg\n"
	       "  wpool-elect sweep views,probes --sizes 3,4,5,6 --plot memory.svg\n"
	       "  wpool-elect sweep lcr,hs --sizes 8,16,32,64,128,256 --plot sweep.svg",
	.children = children,
};

/* In ascending order. The caller frees them. */
static uint64_t *distinct_numbers(const char *option, const char *text, uint64_t most,
				  size_t *count)
{
	uint64_t *numbers = option_unsigned_list(option, text, 1, most, count);

	qsort(numbers, *count, sizeof(*numbers), compare_uint64);
	for (size_t i = 1; i < *count; i++)
		if (numbers[i] == numbers[i - 1])
			fail("%s has %" PRIu64 " twice; expected distinct numbers", option,
			     numbers[i]);
	return numbers;
}

/* The caller frees the array. */
static const struct algorithm **algorithms_named(const char *text, size_t *count)
{
	const struct algorithm **algorithms = NULL;
	char *copy = xstrdup(text), *names = copy;
	size_t capacity = 0;

	do {
		algorithms = xgrow(algorithms, &capacity, *count + 1, sizeof(void *));
		algorithms[(*count)++] = algorithm_named(strsep(&names, ","));
	} while (names);
	free(copy);
	return algorithms;
}

static const char *choose_least_uids(const char *given, const struct algorithm **algorithms,
				     size_t count)
{
	bool have_uids = false, values_matter = false;

	for (size_t i = 0; i < count; i++) {
		have_uids |= !is_anonymous(algorithms[i]);
		values_matter |= depends_on_least_uid(algorithms[i]);
	}
	if (given && !have_uids)
		fail("--least-uids does not apply to anonymous algorithms, which have no UIDs");
	return given ? given : values_matter ? USUAL_LEAST_UIDS : "1";
}

static void plan(struct sweep *sweep, const struct sweep_request *request)
{
	uint64_t *sizes =
		distinct_numbers("--sizes", request->sizes, NETWORK_MAX_NODES, &sweep->size_count);
	const struct algorithm **algorithms =
		algorithms_named(request->algorithms, &sweep->algorithm_count);
	uint64_t *least_uids = distinct_numbers(
		"--least-uids",
		choose_least_uids(request->least_uids, algorithms, sweep->algorithm_count),
		INT64_MAX - NETWORK_MAX_NODES, &sweep->least_count);

	sweep->count = sweep->algorithm_count * sweep->least_count * sweep->size_count;
	sweep->surveys = xcalloc(sweep->count, sizeof(*sweep->surveys));
	for (size_t a = 0; a < sweep->algorithm_count; a++)
		for (size_t least = 0; least < sweep->least_count; least++)
			for (size_t i = 0; i < sweep->size_count; i++)
				sweep_sizes(sweep, a, least)[i] =
					(struct survey){.algorithm = algorithms[a],
							.n = (uint32_t)sizes[i],
							.least_uid = least_uids[least]};
	free(sizes);
	free(algorithms);
	free(least_uids);
}

static _Noreturn void fail_in(const struct survey *survey, const struct problem *problem)
{
	if (survey->least_uid > 1)
		fail("at size %u and least UID %" PRIu64 ": %s", survey->n, survey->least_uid,
		     problem->text);
	fail("at size %u: %s", survey->n, problem->text);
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
		fail_in(survey, &problem);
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
		if (!is_anonymous(sweep.surveys[i].algorithm) ||
		    sweep.surveys[i].least_uid == sweep.surveys->least_uid)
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
