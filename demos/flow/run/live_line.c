/* The line of progress on a terminal. */
#include <math.h>

#include "common/progress.h"
#include "flow/run/runner.h"

void show_progress(struct runner *runner)
{
	const struct run_outcome *outcome = &runner->outcome;
	size_t done = outcome->succeeded + outcome->failed;
	double loads[RESOURCES];
	char failures[48] = "", left[48] = "", slots[48] = "";

	scheduler_loads(runner->scheduler, loads);

	enum resource bottleneck = greatest_resource(loads);
	unsigned long seconds = (unsigned long)lesser(ceil(loads[bottleneck]), 1e9);

	if (outcome->failed)
		snprintf(failures, sizeof(failures), ", %zu failed", outcome->failed);
	if (outcome->succeeded)
		snprintf(left, sizeof(left), ", %lu:%02lu:%02lu left", seconds / 3600,
			 seconds / 60 % 60, seconds % 60);
	if (runner->plan->tune_slots)
		snprintf(slots, sizeof(slots), ", %zu slots", runner->sites->slots);
	if (runner->plan->stream)
		progress_show("%zu jobs done%s%s", done, failures, slots);
	else
		progress_show("%zu of %zu jobs done%s%s%s, bottleneck: %s", done, outcome->jobs,
			      failures, slots, left, resource_names[bottleneck]);
}
