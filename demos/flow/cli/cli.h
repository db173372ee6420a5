/* The commands, and the options that `simulate`, `demo` and `run` share. */
#ifndef FLOW_CLI_H
#define FLOW_CLI_H

#include "common/error.h"
#include "common/pool.h"
#include "common/program.h"
#include "flow/report/report.h"

struct flow_flags {
	struct strategy strategy;
	const char *platform, *gantt, *report; /* paths, or NULL */
	bool json;
};

/* A child for a command's argp. Its input is a struct flow_flags, which it presets. */
extern const struct argp flow_argp;

/* Write the chart and the JSON wherever the flags ask for them, and release the JSON. */
void publish(const struct flow_flags *flags, const struct report *report, json_t *json);

/* Fail if an output would replace another, the platform or the input. Any path may be NULL. */
struct named_path {
	const char *option, *path;
};

void check_files(const struct flow_flags *flags, const struct pool_flags *pool, const char *input,
		 struct named_path own, struct named_path other);

/* Whether standard output is free for a readable result. */
bool stdout_is_free(const struct flow_flags *flags);

extern const struct argp simulate_argp, demo_argp, run_argp, agent_argp;
extern const char *const demo_names[]; /* ends with NULL */

int simulate_command(int argc, char **argv);
int demo_command(int argc, char **argv);
int run_command(int argc, char **argv);
int agent_command(int argc, char **argv);

#endif
