#include "cli/engine_flags.h"

#include <inttypes.h>

enum {
	KEY_ENGINE = 0x200,
	KEY_BUDGET
};

enum {
	ROUNDS_BUDGET = 1000 * 1000 * 1000,
	ANONYMOUS_BUDGET = 20 * 1000 * 1000
};

const char *const engine_names[] = {"threads", "pool", NULL};

static void settle_engine(struct engine_flags *flags)
{
	bool shapes_pool = flags->pool.shape_given;

	if (shapes_pool && flags->kind_given && flags->kind == ENGINE_THREADS)
		fail("--engine threads has a worker for each process; --workers, --topology, "
		     "--polling and --fanout need --engine pool");
	if (shapes_pool)
		flags->kind = ENGINE_POOL;
}

static error_t parse_flag(int key, char *value, struct argp_state *state)
{
	struct engine_flags *flags = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &flags->seed;
		state->child_inputs[1] = &flags->json;
		state->child_inputs[2] = &flags->pool;
		return 0;
	case KEY_ENGINE:
		flags->kind =
			option_choice("--engine", value, (struct choices)CHOICES(engine_names));
		flags->kind_given = true;
		return 0;
	case KEY_BUDGET:
		flags->budget = option_unsigned("--budget", value, 1, INT64_MAX);
		return 0;
	case ARGP_KEY_END:
		settle_engine(flags);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{"engine", KEY_ENGINE, "NAME", 0,
	 "threads: a thread to a process (default); pool: many processes to a worker (default of "
	 "sweep, and with --workers or --topology)",
	 0},
	{"budget", KEY_BUDGET, "N", 0,
	 "Refuse or stop a run of over N messages (default 1000000000; anonymous: 20000000)", 0},
	{0},
};

static const struct argp_child children[] = {
	{.argp = &seed_argp}, {.argp = &json_argp}, {.argp = &pool_argp}, {0}};

const struct argp engine_argp = {.options = options, .parser = parse_flag, .children = children};

uint64_t budget_for(const struct engine_flags *flags, const struct algorithm *algorithm)
{
	if (flags->budget)
		return flags->budget;
	return is_anonymous(algorithm) ? ANONYMOUS_BUDGET : ROUNDS_BUDGET;
}

void engine_check_size(const struct engine_flags *flags, uint64_t n)
{
	if (flags->kind == ENGINE_THREADS && n > MAX_THREADS)
		fail("%" PRIu64
		     " processes are too many threads: the limit is %d; use --engine pool",
		     n, MAX_THREADS);
}

struct engine engine_start(struct engine_flags *flags, uint32_t n)
{
	engine_check_size(flags, n);
	if (flags->kind == ENGINE_POOL)
		return (struct engine){pool_start(&flags->pool), drive_on_pool};
	engine_prepare_threads(&flags->pool.options, n);
	flags->pool.advice = "for fewer threads than one a process, use --engine pool";
	return (struct engine){pool_start(&flags->pool), drive_on_threads};
}
