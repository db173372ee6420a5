/* Adding up what the threads of a trace have timed. */
#include "observe/outside.h"

#include <string.h>

/* Among many steps shorter than the first, the longest is mostly an interrupt of up to the second.
 */
#define SHORT_STEP (200 * WP_MICROSECOND)
#define LONGEST_INTERRUPT (1500 * WP_MICROSECOND)

enum {
	MANY_STEPS = 200,
	CLOCK_TRIALS = 16,
	/* A step holds one reading of the clock, and the code around that costs about two more. */
	READINGS_A_STEP = 3
};

static uint64_t cost_of_clock(void)
{
	uint64_t least = UINT64_MAX;
	for (int i = 0; i < CLOCK_TRIALS; i++) {
		int64_t before = wp_now();
		least = wp_least(least, (uint64_t)(wp_now() - before));
	}
	return least;
}

/* Takes off the lower lengths what may come from timing the program, not from the program. */
static void allow_for_noise(struct wp_trace_summary *summary)
{
	summary->step_cost = READINGS_A_STEP * cost_of_clock();
	uint64_t noise = summary->handovers * summary->step_cost;
	if (summary->totals.work < summary->totals.steps * SHORT_STEP &&
	    summary->totals.steps > MANY_STEPS)
		noise += LONGEST_INTERRUPT;
	summary->span[WP_SPAN_FLOOR] = wp_less(summary->span[WP_SPAN_FLOOR], noise);
	summary->span[WP_SPAN_LOW] = wp_less(summary->span[WP_SPAN_LOW], noise);
}

static void add_totals(struct wp_trace_totals *sum, const struct wp_trace_totals *part)
{
	sum->work += part->work;
	sum->steps += part->steps;
	sum->blocked += part->blocked;
	sum->overhead += part->overhead;
	sum->without_cpu += part->without_cpu;
	sum->wakes += part->wakes;
	sum->wake_time += part->wake_time;
}

static void list_shares(struct wp_trace *trace, struct wp_path *path, struct wp_span_share *shares)
{
	for (struct wp_span_share *share = shares; share < shares + WP_PATH_SHARES; share++) {
		unsigned greatest = 0;
		for (unsigned i = 1; i < WP_PATH_SHARES; i++)
			greatest = path->shares[i] > path->shares[greatest] ? i : greatest;
		share->time = path->shares[greatest];
		share->name = path->names[greatest];
		path->shares[greatest] = 0;
		if (share->name < WP_FIRST_HASH)
			continue;
		struct wp_note note = wp_notes_read(&trace->notes, wp_key_of_name(share->name));
		memcpy(share->label, note.label, sizeof share->label);
	}
}

void wp_trace_add_up(struct wp_trace *trace, struct wp_trace_summary *summary)
{
	*summary = (struct wp_trace_summary){0};
	struct wp_path longest = {0};
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		wp_lock(&log->lock);
		add_totals(&summary->totals, &log->totals);
		wp_path_join(&longest, &log->longest, WP_CERTAIN);
		wp_unlock(&log->lock);
	}
	if (summary->totals.work == 0)
		return;
	wp_outside_add_up(trace, &longest, summary);
	memcpy(summary->span, longest.length, sizeof summary->span);
	summary->without_worker = longest.without_worker;
	summary->handovers = longest.handovers;
	summary->has_limit = longest.has_limit;
	allow_for_noise(summary);
	list_shares(trace, &longest, summary->shares);
}
