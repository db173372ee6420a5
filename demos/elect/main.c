#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/request.h"
#include "common/program.h"

static const char *model_of(const struct algorithm *algorithm)
{
	if (is_anonymous(algorithm))
		return "anonymous";
	return algorithm->rounds.runs_on == ON_A_RING ? "UIDs on a ring" : "UIDs on any network";
}

/* The argp with the table of algorithms in its help, before the examples. The caller frees its doc.
 */
static struct argp listing_algorithms(struct argp argp)
{
	const char *examples = strchr(argp.doc, '\v');
	char *start =
		xasprintf("%.*s\n\nALGORITHM is one of:", (int)(examples - argp.doc), argp.doc);

	for (const char *const *name = algorithm_names(); *name; name++) {
		const struct algorithm *algorithm = algorithm_named(*name);
		bool delays = is_anonymous(algorithm) || algorithm->rounds.tolerates_delays;
		char *longer = xasprintf("%s\n  %-16s %-22s %s%s", start, *name, algorithm->title,
					 model_of(algorithm), delays ? "; takes --delay" : "");

		free(start);
		start = longer;
	}
	argp.doc = xasprintf("%s%s", start, examples);
	free(start);
	return argp;
}

int main(int argc, char **argv)
{
	const struct argp elect = listing_algorithms(request_argp),
			  sweep = listing_algorithms(sweep_argp);
	const struct command commands[] = {
		{NULL, &elect, elect_command},
		{"sweep", &sweep, sweep_command},
		{0},
	};
	const struct completion completions[] = {
		{"", CHOICES(algorithm_names())},
		{"sweep", CHOICES(algorithm_names())},
		{"order", CHOICES(order_names)},
		{"engine", CHOICES(engine_names)},
		{"format", CHOICES(graph_format_names)},
		{"zeros", CHOICES(zeros_names)},
		{0},
	};
	const struct program program = {
		.name = "wpool-elect",
		.summary = "leader election, a thread to a process",
		.commands = commands,
		.completions = completions,
	};
	int status = program_main(&program, argc, argv);

	free((char *)elect.doc);
	free((char *)sweep.doc);
	return status;
}
