#include <stdlib.h>
#include <string.h>

#include "broadcast/commands/commands.h"
#include "broadcast/commands/request.h"
#include "broadcast/commands/study_report.h"
#include "common/alloc.h"
#include "common/json.h"
#include "common/output.h"
#include "common/program.h"
#include "common/progress.h"

enum {
	KEY_SIZES = 0x100,
	KEY_MATRICES,
	KEY_ALGORITHMS,
	KEY_PLOT
};

enum {
	DEFAULT_MATRICES = 100,
	MAX_MATRICES = 1000000
};

struct settings {
	uint64_t *sizes;
	size_t size_count, matrices;
	bool has_chosen, chosen[ALGORITHM_COUNT];
	const char *plot;
	struct model_flags random;
	bool json;
	uint64_t seed;
	struct pool_flags pool;
};

static void choose_algorithms(struct settings *settings, char *list)
{
	settings->has_chosen = settings->chosen[LOOKAHEAD] = true;
	while (list) {
		const char *name = strsep(&list, ",");

		settings->chosen[option_choice("an item of --algorithms", name + strspn(name, " "),
					       (struct choices)CHOICES(algorithms))] = true;
	}
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct settings *settings = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &settings->random;
		state->child_inputs[1] = &settings->json;
		state->child_inputs[2] = &settings->seed;
		state->child_inputs[3] = &settings->pool;
		return 0;
	case KEY_SIZES:
		free(settings->sizes);
		settings->sizes =
			option_unsigned_list("--sizes", value, 2, MAX_NODES, &settings->size_count);
		return 0;
	case KEY_MATRICES:
		settings->matrices = option_unsigned("--matrices", value, 1, MAX_MATRICES);
		return 0;
	case KEY_ALGORITHMS:
		choose_algorithms(settings, value);
		return 0;
	case KEY_PLOT:
		settings->plot = value;
		return 0;
	case ARGP_KEY_END:
		if (!settings->sizes)
			fail("--sizes is missing; expected numbers of nodes, such as --sizes "
			     "4,6,9");
		if (settings->json)
			output_refuse_stdout("--plot", settings->plot, "--json");
		output_refuse_same("--plot", settings->plot, "--trace", settings->pool.trace);
		output_check(settings->plot);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{"sizes", KEY_SIZES, "LIST", 0, "Numbers of nodes, such as 4,6,9,20", 0},
	{"matrices", KEY_MATRICES, "K", 0,
	 "Matrices of each size, with seeds from --seed up (default 100)", 0},
	{"algorithms", KEY_ALGORITHMS, "LIST", 0,
	 "Run only these and lookahead (default: all that are quick at each size)", 0},
	{"plot", KEY_PLOT, "FILE", 0, "Plot the means against the size, as SVG", 0},
	{0},
};

static const struct argp_child children[] = {
	{.argp = &model_argp},
	{.argp = &json_argp},
	{.argp = &seed_argp},
	{.argp = &pool_argp},
	{0},
};

const struct argp study_argp = {
	.options = options,
	.parser = parse,
	.doc = "Compare the algorithms on many random matrices. It gives each one's "
	       "mean completion time, and that mean over lookahead's, with 95% confidence "
	       "intervals."
	       "\vExample:\n  wpool-broadcast study --sizes 4,6,9 --matrices 200 --plot study.svg",
	.children = children,
};

static struct study study_of_size(const struct settings *settings, int nodes)
{
	struct study study = {
		.nodes = nodes,
		.matrices = settings->matrices,
		.first_seed = settings->seed,
		.model = settings->random.model,
	};

	check_model(&study.model, nodes);
	for (int id = 0; id < ALGORITHM_COUNT; id++) {
		study.runs[id] = settings->has_chosen ? settings->chosen[id]
						      : nodes <= algorithms[id].quick_nodes;
		if (study.runs[id])
			check_algorithm(id, nodes, NULL);
	}
	return study;
}

/* One for each distinct size, smallest first. Returns their count. */
static size_t prepare_studies(const struct settings *settings, struct study *studies)
{
	bool wanted[MAX_NODES + 1] = {false};
	size_t count = 0;

	for (size_t i = 0; i < settings->size_count; i++)
		wanted[settings->sizes[i]] = true;
	for (int nodes = 0; nodes <= MAX_NODES; nodes++)
		if (wanted[nodes])
			studies[count++] = study_of_size(settings, nodes);
	return count;
}

int study_command(int argc, char **argv)
{
	struct settings settings = {.matrices = DEFAULT_MATRICES};

	parse_command_line(argc, argv, &settings);
	struct study *studies = xmalloc(settings.size_count, sizeof *studies);
	size_t count = prepare_studies(&settings, studies);
	wpool *pool = start_planning_pool(settings.pool);

	progress_begin("matrices planned", count * settings.matrices);
	for (size_t i = 0; i < count; i++)
		study_run(&studies[i], pool);
	progress_end();

	FILE *text = output_is_stdout(settings.plot) ? stderr : stdout;
	json_t *json = settings.json ? studies_json(studies, count) : NULL;

	if (settings.plot)
		studies_plot(settings.plot, studies, count);
	if (!json)
		studies_print(text, studies, count);
	pool_finish(pool, &settings.pool, json, text);
	if (json)
		json_print(stdout, json);
	for (size_t i = 0; i < count; i++)
		study_free(&studies[i]);
	free(studies);
	free(settings.sizes);
	return STATUS_DONE;
}
