#include "common/pool.h"

#include <string.h>

#include "common/error.h"
#include "common/output.h"

enum {
	KEY_WORKERS = 0x7200,
	KEY_TOPOLOGY,
	KEY_POLLING,
	KEY_FANOUT,
	KEY_STATS,
	KEY_TRACE
};

/* After a command's own options, which are in group 0 or have headings of their own. */
enum {
	HELP_GROUP = 100
};

const char *const topology_names[] = {
	[WPOOL_DISTRIBUTED] = "distributed",
	[WPOOL_CENTRAL] = "central",
	[WPOOL_TREE] = "tree",
	[WPOOL_LINE] = "line",
	[WPOOL_STATIC] = "static",
	NULL,
};

const char *const polling_names[] = {
	[WPOOL_POLL_RANDOM] = "random",
	[WPOOL_POLL_ROUND_ROBIN] = "round-robin",
	NULL,
};

static void check_flags(const struct pool_flags *flags)
{
	const wpool_options *options = &flags->options;

	if (options->topology != WPOOL_STATIC && options->workers > WPOOL_MAX_WORKERS)
		fail("--workers is %u; expected at most %d, unless --topology is static",
		     options->workers, WPOOL_MAX_WORKERS);
	if (options->topology == WPOOL_TREE && options->fanout == 1)
		fail("--fanout is 1; a tree needs 2 or more");
	if (output_is_stdout(flags->trace))
		fail("--trace and the result would both go to standard output; give --trace a "
		     "file");
}

static error_t parse_flag(int key, char *value, struct argp_state *state)
{
	struct pool_flags *flags = state->input;
	wpool_options *options = &flags->options;

	if (key == KEY_WORKERS || key == KEY_TOPOLOGY || key == KEY_POLLING || key == KEY_FANOUT)
		flags->shape_given = true;
	switch (key) {
	case ARGP_KEY_INIT:
		*flags = (struct pool_flags){.options = WPOOL_OPTIONS_INIT};
		return 0;
	case KEY_WORKERS:
		options->workers = option_unsigned("--workers", value, 0, WPOOL_MAX_STATIC_WORKERS);
		return 0;
	case KEY_TOPOLOGY:
		options->topology =
			option_choice("--topology", value, (struct choices)CHOICES(topology_names));
		return 0;
	case KEY_POLLING:
		options->polling =
			option_choice("--polling", value, (struct choices)CHOICES(polling_names));
		return 0;
	case KEY_FANOUT:
		options->fanout = option_unsigned("--fanout", value, 1, WPOOL_MAX_WORKERS);
		return 0;
	case KEY_STATS:
		flags->stats = true;
		return 0;
	case KEY_TRACE:
		flags->trace = value;
		return 0;
	case ARGP_KEY_END:
		check_flags(flags);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option pool_options[] = {
	{NULL, 0, NULL, 0, "The pool:", HELP_GROUP},
	{"workers", KEY_WORKERS, "N", 0, "Worker threads (default 0: one for each usable CPU)", 0},
	{"topology", KEY_TOPOLOGY, "NAME", 0,
	 "How tasks reach workers: distributed (default), central, tree, line or static", 0},
	{"polling", KEY_POLLING, "NAME", 0,
	 "Whom an idle worker of a distributed pool asks: random (default) or round-robin", 0},
	{"fanout", KEY_FANOUT, "K", 0,
	 "Children of a master in a tree (default 4), or successors in a line (default 1)", 0},
	{"stats", KEY_STATS, NULL, 0, "Report what each worker did, and the busiest link", 0},
	{"trace", KEY_TRACE, "FILE", 0, "Write a Chrome trace of the pool, which Perfetto opens",
	 0},
	{0},
};

const struct argp pool_argp = {.options = pool_options, .parser = parse_flag};

wpool *pool_start(const struct pool_flags *flags)
{
	wpool *pool;

	output_check(flags->trace);
	int error = wpool_create(&pool, &flags->options);

	if (error)
		fail("cannot start the pool: %s; %s", strerror(-error),
		     flags->advice ? flags->advice : "try fewer --workers");
	if (flags->trace)
		must(wpool_trace_start(pool, 0), "start the trace");
	return pool;
}

void pool_finish(wpool *pool, const struct pool_flags *flags, json_t *json, FILE *text)
{
	if (flags->stats && json)
		json_object_set_new(json, "stats", pool_stats_json(pool));
	else if (flags->stats)
		pool_stats_print(pool, text);
	if (flags->trace) {
		FILE *trace = output_open(flags->trace);
		int error = wpool_trace_stop(pool, trace);

		/* output_close() has the better message for a failed write. */
		if (!ferror(trace))
			must(error, "write the trace");
		output_close(trace);
	}
	must(wpool_destroy(pool), "stop the pool");
}
