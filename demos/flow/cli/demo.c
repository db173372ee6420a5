/* wpool-flow demo */
#include <math.h>
#include <stdlib.h>

#include "common/json.h"
#include "common/output.h"
#include "common/pool.h"
#include "flow/cli/cli.h"
#include "flow/demo/demo.h"
#include "flow/input/platform.h"

enum {
	KEY_SIZE = 0x300,
	KEY_INPUT_BYTES,
	KEY_OUTPUT_BYTES
};

static const struct argp_option options[] = {
	{"output", 'o', "FILE", 0,
	 "Write julia's PNG (default julia.png), or a table of the batches or blocks", 0},
	{"size", KEY_SIZE, "N", 0,
	 "julia's width in pixels (default 1024), montecarlo's batches (160) or search's blocks "
	 "(64)",
	 0},
	{"input-bytes", KEY_INPUT_BYTES, "N", 0, "Throttle as if each job's input had this size",
	 0},
	{"output-bytes", KEY_OUTPUT_BYTES, "N", 0, "The same for each job's result", 0},
	{0},
};

const char *const demo_names[] = {"julia", "montecarlo", "search", NULL};
static const struct demo_kind *const kinds[] = {&julia_kind, &montecarlo_kind, &search_kind};

struct arguments {
	struct flow_flags flags;
	struct pool_flags pool;
	uint64_t seed;
	const struct demo_kind *kind;
	const char *output, *size;
	double bytes[DIRECTIONS]; /* NAN: the real size */
};

static void check_arguments(struct arguments *arguments)
{
	if (!arguments->kind)
		fail("expected julia, montecarlo or search");
	if (arguments->flags.platform && arguments->pool.options.workers)
		fail("--workers and --platform both say how many slots there are; expected one");
	if (!arguments->output)
		arguments->output = arguments->kind->default_output;
	check_files(&arguments->flags, &arguments->pool, NULL,
		    (struct named_path){"--output", arguments->output}, (struct named_path){0});
	output_check(arguments->output);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct arguments *arguments = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->flags;
		state->child_inputs[1] = &arguments->seed;
		state->child_inputs[2] = &arguments->pool;
		return 0;
	case 'o':
		arguments->output = value;
		return 0;
	case KEY_SIZE:
		arguments->size = value;
		return 0;
	case KEY_INPUT_BYTES:
		arguments->bytes[SEND] = option_real("--input-bytes", value, 0, 1e18);
		return 0;
	case KEY_OUTPUT_BYTES:
		arguments->bytes[RETURN] = option_real("--output-bytes", value, 0, 1e18);
		return 0;
	case ARGP_KEY_ARG:
		if (arguments->kind)
			return ARGP_ERR_UNKNOWN;
		arguments->kind = kinds[option_choice("the demo", value,
						      (struct choices)CHOICES(demo_names))];
		return 0;
	case ARGP_KEY_END:
		check_arguments(arguments);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp demo_argp = {
	.options = options,
	.parser = parse,
	.args_doc = "julia|montecarlo|search",
	.doc = "Compute a Julia set or pi, or search noise for a signal, on a pool. Each slot is a "
	       "worker. With --platform, "
	       "throttling imposes its speeds and rates, and the run is compared with its "
	       "simulation.\v"
	       "Example:\n"
	       "  echo '{\"return_rate\": 2e6, \"nodes\": [{\"speed\": 4}, {}]}' > p.json\n"
	       "  wpool-flow demo julia --platform p.json --gantt julia.svg",
	.children =
		(const struct argp_child[]){
			{.argp = &flow_argp}, {.argp = &seed_argp}, {.argp = &pool_argp}, {0}},
};

static struct platform choose_platform(struct arguments *arguments)
{
	unsigned *workers = &arguments->pool.options.workers;

	if (!arguments->flags.platform && !*workers)
		*workers = wpool_usable_cpus();

	struct platform platform = arguments->flags.platform
					   ? read_platform(arguments->flags.platform)
					   : platform_local(*workers);

	*workers = (unsigned)platform_slots(&platform);
	if (arguments->flags.platform)
		arguments->pool.advice = "try a platform with fewer slots";
	if (*workers > WPOOL_MAX_WORKERS)
		fail("each slot is a thread, and there are %u; expected at most %d", *workers,
		     WPOOL_MAX_WORKERS);
	return platform;
}

static struct demo create_demo(const struct arguments *arguments, const struct platform *platform)
{
	const struct demo_kind *kind = arguments->kind;
	size_t size = arguments->size
			      ? option_unsigned("--size", arguments->size, 1, kind->max_size)
			      : kind->default_size;
	struct demo demo = {
		.kind = kind,
		.scenario = {.platform = platform, .strategy = arguments->flags.strategy},
		.throttled = arguments->flags.platform != NULL};
	struct workload *workload = &demo.scenario.workload;

	demo.state = kind->create(size, arguments->seed, workload);
	for (size_t i = 0; i < workload->count; i++)
		for (int way = 0; way < DIRECTIONS; way++)
			if (!isnan(arguments->bytes[way]))
				workload->jobs[i].bytes[way] = arguments->bytes[way];
	demo.pool = pool_start(&arguments->pool);
	return demo;
}

/* The simulation of the same jobs on the platform as it was given. */
static void compare(const struct demo *demo, json_t *json, FILE *text)
{
	double savings[RESOURCES];
	struct history history = what_if(demo->pool, &demo->scenario, savings, NULL, 0);
	double makespan = history.makespan;
	const char *bottleneck = resource_names[greatest_resource(savings)];

	json_object_set_new(
		json, "simulated",
		json_pack("{so ss}", "makespan", json_number(makespan), "bottleneck", bottleneck));
	if (text)
		fprintf(text, "simulated    %s, bottleneck %s\n", format_seconds(makespan).text,
			bottleneck);
	history_free(&history);
}

static void tell(const struct arguments *arguments, const struct demo *demo,
		 const struct history *history)
{
	bool readable = stdout_is_free(&arguments->flags) && !output_is_stdout(arguments->output);
	FILE *text = readable ? stdout : NULL;
	struct observation seen = observe(&demo->scenario, history);
	struct report report = {
		.scenario = {seen.workload, &seen.platform, demo->scenario.strategy},
		.history = history,
		.is_local = !demo->throttled,
		.lower_bound = NAN};
	struct history simulated = what_if(demo->pool, &report.scenario, report.savings, NULL, 0);
	json_t *json = report_json(&report);

	history_free(&simulated);
	demo->kind->describe(demo->state, json, text);
	if (demo->throttled)
		compare(demo, json, text);
	if (text)
		report_print(text, &report);
	pool_finish(demo->pool, &arguments->pool, text ? NULL : json, text);
	publish(&arguments->flags, &report, json);
	observation_free(&seen);
}

int demo_command(int argc, char **argv)
{
	struct arguments arguments = {.bytes = {NAN, NAN}};

	parse_command_line(argc, argv, &arguments);

	struct platform platform = choose_platform(&arguments);
	struct demo demo = create_demo(&arguments, &platform);
	struct history history = demo_run(&demo);

	if (arguments.output) {
		FILE *file = output_open(arguments.output);

		demo.kind->write(demo.state, file);
		output_close(file);
	}
	tell(&arguments, &demo, &history);
	history_free(&history);
	free(demo.scenario.workload.jobs);
	free(demo.state);
	platform_free(&platform);
	return STATUS_DONE;
}
