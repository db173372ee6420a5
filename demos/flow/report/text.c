/* The readable summary. */
#include <math.h>
#include <stdlib.h>

#include "common/text.h"
#include "flow/report/usage.h"

/* A job that takes this share of the makespan is worth a remark. */
static const double DOMINANT_SHARE = 0.9;

/* Smaller savings are as likely to be the luck of a different schedule. */
static const double NOTABLE_SHARE = 0.01;

/* A shorter run is mostly the starting of processes, and nobody waits for it. */
static const double LEAST_ADVISED_SECONDS = 0.3;

static const enum resource stage_order[RESOURCES] = {SEND, COMPUTE, RETURN};

static const char *const remedies[RESOURCES] = {[SEND] = "sending twice as fast",
						[COMPUTE] = "computing twice as fast",
						[RETURN] = "returning twice as fast"};

const char *const remedy_names[REMEDIES + 1] = {
	"more slots", "more cores", "split the longest job", "faster send", "faster return", NULL};

struct seconds_text format_seconds(double seconds)
{
	struct seconds_text result;
	double size = fabs(seconds);

	if (size == 0 || size >= 1e12)
		snprintf(result.text, sizeof(result.text), "%.3g s", seconds);
	else
		snprintf(result.text, sizeof(result.text), "%.*f s", size < 1 ? 3 : 2, seconds);
	return result;
}

static void print_row(FILE *stream, const struct report *report, size_t slots, double speed,
		      const struct usage *usage)
{
	char text[16] = "";

	if (speed > 0)
		snprintf(text, sizeof(text), "%.4g", speed);
	fprintf(stream, " %6zu", slots);
	if (!report->is_local)
		fprintf(stream, " %8s", text);
	fprintf(stream, " %8zu", usage->jobs);
	for (int i = 0; i < RESOURCES; i++) {
		double share = usage->share[stage_order[i]];

		snprintf(text, sizeof(text), "%.0f%%", 100 * share);
		if (!report->is_local || stage_order[i] == COMPUTE)
			fprintf(stream, " %8s", isnan(share) ? "-" : text);
	}
	fputc('\n', stream);
}

static void print_usage(FILE *stream, const struct report *report)
{
	const struct platform *platform = report->scenario.platform;
	struct usage *usages = measure_usage(report);
	size_t width = terminal_width("node"), count = platform->node_count;

	for (size_t i = 0; i < count; i++)
		if (terminal_width(platform->nodes[i].name) > width)
			width = terminal_width(platform->nodes[i].name);
	put_terminal_padded(stream, "node", width);
	fputs(report->is_local ? "  slots     jobs     busy\n"
			       : "  slots    speed     jobs     send  compute   return\n",
	      stream);
	for (size_t i = 0; i < count; i++) {
		put_terminal_padded(stream, platform->nodes[i].name, width);
		print_row(stream, report, platform->nodes[i].slots, platform->nodes[i].speed,
			  &usages[i]);
	}
	if (count > 1) {
		put_terminal_padded(stream, "all", width);
		print_row(stream, report, platform_slots(platform), 0, &usages[count]);
	}
	free(usages);
}

/* The time of a job that the whole run waits for, or 0. Without one, more slots help as faster do.
 */
static double dominant_job_seconds(const struct history *history)
{
	double longest = 0;

	for (size_t i = 0; i < history->attempt_count; i++)
		longest = greater(longest, attempt_seconds(&history->attempts[i], COMPUTING));
	return longest > DOMINANT_SHARE * history->makespan ? longest : 0;
}

enum remedy report_remedy(const struct report *report)
{
	enum resource bottleneck = greatest_resource(report->savings);

	if (report->advice)
		return report->advice->remedy;
	if (bottleneck != COMPUTE)
		return bottleneck == SEND ? FASTER_SEND : FASTER_RETURN;
	return dominant_job_seconds(report->history) ? SPLIT_LONGEST_JOB : MORE_SLOTS;
}

static void print_remedy(FILE *stream, const struct report *report)
{
	const struct advice *advice = report->advice;
	bool one_node = report->scenario.platform->node_count == 1 && advice->cores;

	fprintf(stream, "Advice: %s. ", remedy_names[advice->remedy]);
	if (advice->remedy == MORE_SLOTS && one_node)
		fprintf(stream, "Running %zu jobs at a time", advice->slots);
	else if (advice->remedy == MORE_SLOTS)
		fputs("Twice as many on each node", stream);
	else if (advice->remedy == MORE_CORES)
		fputs("More slots alone would help little; twice the cores and slots", stream);
	else if (advice->remedy != SPLIT_LONGEST_JOB)
		fputs("Twice the rate", stream);
	else
		fprintf(stream, "Running the job of line %zu as two halves side by side",
			report->texts[advice->longest_job].line);
	fprintf(stream, " would save about %s (%.0f%%).\n", format_seconds(advice->saving).text,
		100 * advice->saving / report->history->makespan);
	if (advice->remedy == MORE_SLOTS && one_node)
		fputs("Still more may help: --slots auto finds the number.\n", stream);
}

static void print_advice(FILE *stream, const struct report *report)
{
	const struct advice *advice = report->advice;

	if (advice->cores)
		fprintf(stream, "The jobs kept %.1f of %u core%s busy.\n", advice->busy_cores,
			advice->cores, advice->cores == 1 ? "" : "s");
	if (advice->remedy == NO_REMEDY && advice->jobs_queue)
		fputs("Advice: the jobs queue for a file lock, so neither slots nor cores would "
		      "help.\n",
		      stream);
	else if (advice->remedy == NO_REMEDY)
		return;
	else if (advice->saving < NOTABLE_SHARE * report->history->makespan)
		fputs("Advice: neither slots nor cores would help; only shorter jobs would.\n",
		      stream);
	else
		print_remedy(stream, report);
}

static void print_bottleneck(FILE *stream, const struct report *report)
{
	const double *savings = report->savings, makespan = report->history->makespan;
	enum resource first = greatest_resource(savings);

	if (savings[first] <= 0) {
		fputs("Doubling send, compute or return would save nothing.\n", stream);
		return;
	}
	fprintf(stream, "The bottleneck is %s: %s would save %s (%.0f%%).\n", resource_names[first],
		remedies[first], format_seconds(savings[first]).text,
		100 * savings[first] / makespan);
	for (int i = 0; i < RESOURCES; i++) {
		enum resource other = stage_order[i];

		if (other != first && savings[other] > NOTABLE_SHARE * makespan)
			fprintf(stream, "Doubling %s would save %s (%.0f%%).\n",
				resource_names[other], format_seconds(savings[other]).text,
				100 * savings[other] / makespan);
	}
	if (first == COMPUTE && dominant_job_seconds(report->history))
		fprintf(stream,
			"One job alone computes for %s, so more such slots would not help.\n",
			format_seconds(dominant_job_seconds(report->history)).text);
}

void report_print(FILE *stream, const struct report *report)
{
	const struct history *history = report->history;
	const struct strategy *strategy = &report->scenario.strategy;

	fprintf(stream, "makespan     %s\n", format_seconds(history->makespan).text);
	if (!isnan(report->lower_bound))
		fprintf(stream, "lower bound  %s\n", format_seconds(report->lower_bound).text);
	fprintf(stream, "policy       %s%s", policy_names[strategy->policy],
		strategy->copies ? "+copy" : "");
	if (history->moves || history->copies)
		fprintf(stream, ", %zu moved, %zu copied", history->moves, history->copies);
	fputc('\n', stream);
	print_usage(stream, report);
	if (report->advice && history->makespan < LEAST_ADVISED_SECONDS)
		return;
	if (!report->is_local && (!report->advice || report->scenario.platform->node_count > 1 ||
				  greatest_resource(report->savings) != COMPUTE))
		print_bottleneck(stream, report);
	if (report->advice)
		print_advice(stream, report);
}
