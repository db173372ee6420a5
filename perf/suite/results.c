/* Measures a row by starting a runner for each trial. */
#include "results.h"

#include "common/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_WORDS = 11,
	CROWDING = 4,
	TRIAL_MILLISECONDS = 80,
	BRIEF_TRIAL_MILLISECONDS = 10
};

struct command {
	char *words[MOST_WORDS];
};

static void free_command(struct command *command)
{
	for (char **word = command->words; *word; word++)
		free(*word);
}

static uint64_t trial_milliseconds(const struct plan *plan, const struct row *row)
{
	if (plan->milliseconds)
		return plan->milliseconds;
	return row->brief ? BRIEF_TRIAL_MILLISECONDS : TRIAL_MILLISECONDS;
}

static struct command make_command(const struct plan *plan, const struct result *result,
				   const struct contender *contender, const char *folder)
{
	const struct row *row = &result->row;
	uint64_t size = plan->harness.quick ? row->quick_size : row->size;
	struct command command = {0};
	char **word = command.words;

	*word++ = xasprintf("%s/runner-%s", folder, contender->runner);
	*word++ = xstrdup(row->work ? row->work : row->name);
	*word++ = xasprintf("%" PRIu64, contender->tenth ? size / 10 : size);
	*word++ = xasprintf("--workers=%u", result->workers * (contender->crowded ? CROWDING : 1));
	if (contender->crowded)
		*word++ = xasprintf("--cpus=%u", result->workers);
	if (contender->variant)
		*word++ = xasprintf("--variant=%s", contender->variant);
	if (contender->tracing)
		*word++ = xstrdup("--tracing=1");
	if (row->detail && !contender->alone)
		*word++ = xasprintf("--detail=%" PRIu64, row->detail);
	if (row->conditions)
		*word++ = xasprintf("--conditions=%u", row->conditions);
	if (!plan->harness.quick)
		*word = xasprintf("--milliseconds=%" PRIu64, trial_milliseconds(plan, row));
	return command;
}

static void show_command(const struct command *command)
{
	for (char *const *word = command->words; *word; word++)
		printf("%s%c", *word, word[1] ? ' ' : '\n');
}

static bool run_command(void *arg, perf_trial *trial)
{
	const struct command *command = arg;
	FILE *output = tmpfile();
	char path[32], line[128], *answer = line;
	perf_usage usage;

	if (!output)
		fail("cannot make a temporary file");
	snprintf(path, sizeof path, "/dev/fd/%d", fileno(output));
	if (perf_child_exec((const char *const *)command->words, path, &usage) &&
	    fgets(line, sizeof line, output)) {
		trial->value = strtod(line, &answer);
		trial->answer = strtoull(answer, NULL, 10);
	}
	fclose(output);
	return answer != line;
}

static bool is_ours(const struct contender *contender)
{
	return perf_matches("workpool*", contender->runner);
}

static bool takes_part(const struct plan *plan, const struct row *row,
		       const struct contender *contender)
{
	if (!perf_matches(plan->contenders, contender->name) ||
	    !perf_matches(BUILT_RUNNERS, contender->runner) ||
	    (plan->no_peers && !is_ours(contender)))
		return false;
	if (row->without && perf_matches(row->without, contender->name))
		return false;
	return contender == &contenders[0] || perf_matches(row->contenders, contender->name) ||
	       (contender->topology && perf_matches(plan->topologies, contender->name));
}

static bool has_figures(const perf_contender *entry, const char *patterns)
{
	return entry->rounds && perf_matches(patterns, entry->name);
}

double lowest_median(const struct result *result, const char *patterns)
{
	double lowest = NAN;

	for (size_t i = 0; i < result->entry_count; i++)
		if (has_figures(&result->entries[i], patterns))
			lowest = fmin(lowest, result->entries[i].median);
	return lowest;
}

double leaders_ratio(const struct result *result, const char *over, const char *under)
{
	const perf_contender *entries = result->entries, *end = entries + result->entry_count;
	double lowest = NAN;

	for (const perf_contender *above = entries; above < end; above++) {
		double highest = NAN;

		for (const perf_contender *below = entries; below < end; below++)
			if (has_figures(above, over) && has_figures(below, under))
				highest = fmax(highest, perf_ratio(above, below));
		lowest = fmin(lowest, highest);
	}
	return lowest;
}

const struct result *find_result(const struct results *results, const char *row, unsigned workers)
{
	for (size_t i = 0; i < results->count; i++)
		if (results->all[i].workers == workers && !strcmp(results->all[i].row.name, row))
			return &results->all[i];
	return NULL;
}

static void judge(perf_harness *harness, struct result *result)
{
	for (size_t i = 0; i < MOST_TARGETS && result->row.targets[i].what; i++) {
		struct target target = result->row.targets[i];
		double measured = target.under ? leaders_ratio(result, target.over, target.under)
					       : lowest_median(result, target.over);

		if (isnan(measured) || (target.workers && target.workers != result->workers))
			continue;
		bool met = perf_target(harness, target.what, measured, target.bound, target.limit);
		result->verdicts[result->verdict_count++] = (struct verdict){target, measured, met};
	}
}

bool plan_selects(const struct plan *plan, const struct row *row, unsigned workers)
{
	char *label = xasprintf("%s/%u", row->name, workers);
	bool selected = perf_matches(plan->only, row->name) || perf_matches(plan->only, label);

	free(label);
	return selected;
}

/* The name lasts until the program ends. */
static const char *earlier_name(const struct contender *contender)
{
	static char names[MOST_CONTENDERS][48];
	char *name = names[contender - contenders];

	snprintf(name, sizeof *names, "earlier-%s", contender->name);
	return name;
}

static void enter(const struct plan *plan, struct result *result, struct command *commands,
		  const struct contender *contender, bool earlier)
{
	size_t entry = result->entry_count++;

	if (entry == MOST_CONTENDERS)
		fail("%s has too many contenders", result->label);
	commands[entry] = make_command(plan, result, contender,
				       earlier ? plan->earlier_runners : RUNNER_FOLDER);
	result->earlier[entry] = earlier;
	result->entries[entry] =
		(perf_contender){earlier ? earlier_name(contender) : contender->name, run_command,
				 .arg = &commands[entry]};
	if (plan->show_commands)
		show_command(&commands[entry]);
}

static bool enter_real_time(void *unused)
{
	(void)unused;
	return sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1}) == 0;
}

void measure_row(struct plan *plan, const struct row *row, unsigned workers,
		 struct results *results)
{
	struct result result = {.row = *row, .workers = workers};
	struct command commands[MOST_CONTENDERS] = {0};

	if (!plan_selects(plan, row, workers))
		return;
	if (row->conditions & REAL_TIME &&
	    !perf_child_call(enter_real_time, NULL, &(perf_usage){0})) {
		printf("\n%s is left out: SCHED_FIFO is not allowed\n", row->name);
		return;
	}
	snprintf(result.label, sizeof result.label, "%s/%u", row->name, workers);
	for (const struct contender *contender = contenders; contender->name; contender++) {
		if (!takes_part(plan, row, contender))
			continue;
		enter(plan, &result, commands, contender, false);
		if (plan->earlier_runners && is_ours(contender))
			enter(plan, &result, commands, contender, true);
	}
	if (!result.entry_count)
		return;

	if (!plan->show_commands) {
		plan->harness.rounds = plan->rounds ? plan->rounds : row->rounds;
		perf_compare(&plan->harness, result.label, row->unit, result.entries,
			     result.entry_count);
		if (!plan->harness.quick)
			judge(&plan->harness, &result);
	}
	for (size_t i = 0; i < result.entry_count; i++) {
		free_command(&commands[i]);
		result.entries[i].arg = NULL;
	}
	results->all = xgrow(results->all, &results->capacity, results->count + 1, sizeof result);
	results->all[results->count++] = result;
}
