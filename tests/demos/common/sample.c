/* A program made of the shared plumbing alone, for the tests to run. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "common/json.h"
#include "common/output.h"
#include "common/pool.h"
#include "common/program.h"
#include "common/progress.h"

enum {
	KEY_ENDING = 256,
	KEY_SIZES,
	KEY_RATE,
	KEY_OUTPUT,
	TASKS = 100
};
enum ending {
	END_CLOSE,
	END_FAIL,
	END_SIGNAL,
	END_MEMORY,
	END_LIMIT
};

static const char *const endings[] = {"close", "fail", "signal", "memory", "limit", NULL};

struct settings {
	bool json;
	uint64_t seed;
	struct pool_flags pool;
	enum ending ending;
	size_t size_count;
	double rate;
	const char *output;
};

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct settings *settings = state->input;

	if (key == KEY_ENDING)
		settings->ending =
			option_choice("--ending", value, (struct choices)CHOICES(endings));
	else if (key == KEY_SIZES)
		free(option_unsigned_list("--sizes", value, 1, 9, &settings->size_count));
	else if (key == KEY_RATE)
		settings->rate = option_real("--rate", value, 0, 1);
	else if (key == KEY_OUTPUT)
		settings->output = value;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static error_t parse_with_children(int key, char *value, struct argp_state *state)
{
	struct settings *settings = state->input;

	if (key != ARGP_KEY_INIT)
		return parse(key, value, state);
	state->child_inputs[0] = &settings->json;
	state->child_inputs[1] = &settings->seed;
	state->child_inputs[2] = &settings->pool;
	return 0;
}

static int do_nothing(wpool_context *context, void *arg)
{
	(void)context, (void)arg;
	return 0;
}

static int work(int argc, char **argv)
{
	struct settings settings = {0};
	wpool_group *group;

	parse_command_line(argc, argv, &settings);
	wpool *pool = pool_start(&settings.pool);

	must(wpool_group_create(&group, pool, NULL), "make a group");
	for (int i = 0; i < TASKS; i++)
		must(wpool_submit(group, do_nothing, NULL), "submit");
	must(wpool_group_destroy(group), "wait");

	json_t *result =
		!settings.json
			? NULL
			: json_pack("{so si so}", "seed", json_unsigned(settings.seed), "sizes",
				    (int)settings.size_count, "rate", json_number(settings.rate));

	pool_finish(pool, &settings.pool, result, stdout);
	if (result)
		json_print(stdout, result);
	return STATUS_DONE;
}

static int save(int argc, char **argv)
{
	struct settings settings = {.output = "-"};

	parse_command_line(argc, argv, &settings);
	output_check(settings.output);
	FILE *file = output_open(settings.output);

	/* Not by ulimit, as ThreadSanitizer writes a file of its own before main(). */
	if (settings.ending == END_LIMIT)
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
	fputs("new\n", file);
	fflush(file);
	if (settings.ending == END_FAIL)
		fail_at("in\033put.csv", 7, "line\nbreak");
	if (settings.ending == END_SIGNAL)
		raise(SIGTERM);
	if (settings.ending == END_MEMORY)
		free(xmalloc(SIZE_MAX, 2));
	output_close(file);
	return STATUS_DONE;
}

static int dawdle(int argc, char **argv)
{
	parse_command_line(argc, argv, NULL);
	progress_begin("dawdling", 4);
	progress_advance(1);
	clock_sleep_until(clock_seconds() + 1.05);
	progress_advance(1);
	progress_end();
	return STATUS_DONE;
}

static const struct argp work_argp = {
	.options = (const struct argp_option[]){{"sizes", KEY_SIZES, "LIST", 0, "Some sizes", 0},
						{"rate", KEY_RATE, "R", 0, ".5 is \\half", 0},
						{0}},
	.parser = parse_with_children,
	.doc = "Run some tasks.\vExample:\n  sample --sizes 1,2",
	.children =
		(const struct argp_child[]){
			{.argp = &json_argp}, {.argp = &seed_argp}, {.argp = &pool_argp}, {0}},
};

static const struct argp save_argp = {
	.options = (const struct argp_option[]){{"ending", KEY_ENDING, "HOW", 0, "How to end", 0},
						{"output", KEY_OUTPUT, "FILE", 0, "Where to", 0},
						{0}},
	.parser = parse,
	.doc = "Write a file. It has one line.\vExample:\n  sample save --output x",
};

static const struct argp dawdle_argp = {.doc = "Take over a second."};

int main(int argc, char **argv)
{
	static const struct command commands[] = {
		{NULL, &work_argp, work},
		{"save", &save_argp, save},
		{"dawdle", &dawdle_argp, dawdle},
		{0},
	};
	static const struct completion completions[] = {
		{"ending", CHOICES(endings)},
		{"save", CHOICES(endings)},
		{0},
	};
	static const struct program program = {"sample", "try the plumbing", NULL, commands,
					       completions};

	return program_main(&program, argc, argv);
}
