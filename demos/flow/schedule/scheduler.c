/* Setting a scheduler up, and the steps of one decision. */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/schedule/state.h"

const char *const policy_names[POLICIES + 1] = {"rr",        "fifo",   "lpt",  "complete",
						"effective", "switch", "auto", NULL};

/* A plan's cost is counted in slots forecast and jobs booked. */
enum {
	CHEAP_PLAN = 256,
	DEFAULT_BUDGET = 32
};

/* A slot that has run out of jobs waits for the next plan at most this share of the makespan. */
static const double LONGEST_DELAY = 0.01;

static double heaviest_first(const struct job *job)
{
	return -job->work;
}

static void add_nodes(struct scheduler *scheduler, const struct platform *platform, size_t depth)
{
	size_t next_slot = 0;

	for (size_t i = 0; i < platform->node_count; i++) {
		const struct node *node = &platform->nodes[i];

		scheduler->nodes[i] = (struct node_state){
			.first_slot = next_slot,
			.slot_count = node->slots,
			.open_slots = node->slots,
			.depth = depth,
			.speed = {.value = node->assumed_speed},
			.rate = {{.value = node->rate[SEND]}, {.value = node->rate[RETURN]}}};
		for (size_t k = 0; k < node->slots; k++)
			scheduler->slots[next_slot++] =
				(struct slot){.node = i, .depth = depth, .first_planned = NONE};
	}
}

struct scheduler *scheduler_create(struct workload workload, const struct platform *platform,
				   struct strategy strategy, struct executor executor)
{
	struct scheduler *scheduler = xmalloc(1, sizeof(*scheduler));
	size_t slots = platform_slots(platform);
	bool one_at_a_time = strategy.policy == POLICY_RR || strategy.policy == POLICY_FIFO;

	*scheduler = (struct scheduler){
		.workload = workload,
		.strategy = strategy,
		.executor = executor,
		.total_rate = {{.value = platform->rate[SEND]}, {.value = platform->rate[RETURN]}},
		.nodes = xmalloc(platform->node_count, sizeof(struct node_state)),
		.slots = xmalloc(slots, sizeof(struct slot)),
		.node_count = platform->node_count,
		.slot_count = slots,
		.job_flags = xcalloc(workload.count, 1),
		.endgame_jobs =
			(size_t)lesser(ENDGAME_MAX_JOBS, ceil(strategy.lambda * (double)slots)),
		.next_planned = xmalloc(workload.count, sizeof(size_t)),
		.timer = INFINITY,
		.fair = one_at_a_time || strategy.policy == POLICY_COMPLETE,
		.changed_slots = xmalloc(slots, sizeof(size_t))};
	if (!executor.plan_budget)
		scheduler->executor.plan_budget = DEFAULT_BUDGET;
	chooser_init(&scheduler->chooser, platform->node_count);
	add_nodes(scheduler, platform, one_at_a_time ? 1 : SLOT_DEPTH);
	ranking_init(&scheduler->heaviest, workload, heaviest_first);
	ranking_init(&scheduler->other, workload, policy_other_order(strategy.policy));
	for (size_t job = 0; job < workload.count; job++)
		unsent_add(scheduler, job);
	return scheduler;
}

struct history scheduler_finish(struct scheduler *scheduler)
{
	struct history history = scheduler->history;

	ranking_free(&scheduler->heaviest);
	ranking_free(&scheduler->other);
	chooser_free(&scheduler->chooser);
	for (size_t i = 0; i < scheduler->node_count; i++)
		free(scheduler->nodes[i].by_free.entries);
	free(scheduler->nodes);
	free(scheduler->slots);
	free(scheduler->job_flags);
	free(scheduler->next_planned);
	free(scheduler->sending);
	free(scheduler->changed_slots);
	free(scheduler->spent);
	free(scheduler->candidates.entries);
	free(scheduler);
	return history;
}

static void record_phase(struct scheduler *scheduler, enum resource bottleneck)
{
	struct history *history = &scheduler->history;
	size_t count = history->phase_count;

	if (count && (scheduler->forgets || history->phases[count - 1].bottleneck == bottleneck))
		return;
	history->phases =
		xgrow(history->phases, &scheduler->phase_capacity, count + 1, sizeof(struct phase));
	history->phases[history->phase_count++] = (struct phase){scheduler->now, bottleneck};
}

static void drop_plans(struct scheduler *scheduler)
{
	for (size_t i = 0; i < scheduler->slot_count; i++)
		scheduler->slots[i].first_planned = NONE;
}

static void dispatch(struct scheduler *scheduler, const double loads[RESOURCES])
{
	if (policy_is_baseline(scheduler->strategy.policy)) {
		baseline_dispatch(scheduler);
		return;
	}
	drop_plans(scheduler);
	if (scheduler->unsent > scheduler->endgame_jobs)
		walk_dispatch(scheduler, loads);
	if (scheduler->unsent && scheduler->unsent <= scheduler->endgame_jobs) {
		drop_plans(scheduler);
		endgame_dispatch(scheduler);
	}
}

static bool has_room(const struct scheduler *scheduler)
{
	for (size_t i = 0; i < scheduler->slot_count; i++)
		if (slot_has_room(&scheduler->slots[i]))
			return true;
	return false;
}

bool plan_is_costly(const struct scheduler *scheduler)
{
	return scheduler->plan_cost > CHEAP_PLAN &&
	       scheduler->plan_cost > scheduler->executor.plan_budget &&
	       !policy_is_baseline(scheduler->strategy.policy);
}

static void plan(struct scheduler *scheduler)
{
	double loads[RESOURCES];

	scheduler->plan_cost = 0;
	forecast(scheduler, true);
	load_test(scheduler, loads);
	record_phase(scheduler, greatest_resource(loads));
	if (scheduler->unsent)
		dispatch(scheduler, loads);
	if (scheduler->strategy.policy == POLICY_AUTO || scheduler->strategy.copies)
		scheduler->timer = rescue(scheduler);
	if (!plan_is_costly(scheduler))
		return;
	scheduler->plan_debt = scheduler->plan_cost / scheduler->executor.plan_budget;
	scheduler->plan_expires =
		scheduler->now + LONGEST_DELAY * (scheduler->now + loads[greatest_resource(loads)]);
	scheduler->timer = greater(scheduler->timer, scheduler->plan_expires);
}

static void follow_plan(struct scheduler *scheduler, struct slot *slot)
{
	while (slot_has_room(slot) && slot->first_planned != NONE)
		slot_send_planned(scheduler, slot);
	if (slot_is_empty(slot))
		scheduler->timer = lesser(scheduler->timer, scheduler->plan_expires);
}

/*
 * A cheap plan is made anew at every event. A costly one, as on thousands of slots, is paid off by
 * the decisions after it, in which slots just take the jobs that it booked on them. This keeps the
 * time of a run linear in its jobs.
 */
double scheduler_decide(struct scheduler *scheduler)
{
	scheduler->now = scheduler->executor.now(scheduler->executor.self);
	while (scheduler->changed_count) {
		struct slot *slot =
			&scheduler->slots[scheduler->changed_slots[--scheduler->changed_count]];

		slot->changed = false;
		slot_start_next(scheduler, slot);
		if (scheduler->plan_debt)
			follow_plan(scheduler, slot);
	}
	if (scheduler->plan_debt && scheduler->now < scheduler->timer && scheduler->under_way) {
		scheduler->plan_debt--;
		return scheduler->timer;
	}
	scheduler->plan_debt = 0;
	scheduler->timer = INFINITY;
	if ((scheduler->unsent || scheduler->under_way) && has_room(scheduler))
		plan(scheduler);
	return scheduler->timer;
}

void scheduler_retry(struct scheduler *scheduler, size_t job)
{
	unsent_add(scheduler, job);
	if (scheduler->plan_debt)
		scheduler->timer = lesser(scheduler->timer, scheduler->plan_expires);
}

void scheduler_withhold_jobs(struct scheduler *scheduler)
{
	scheduler->forgets = true;
	for (size_t job = 0; job < scheduler->workload.count; job++)
		unsent_remove(scheduler, job);
}

void scheduler_add(struct scheduler *scheduler, size_t job)
{
	scheduler->job_flags[job] = 0;
	unsent_add(scheduler, job);
}

static void take_back_jobs(struct scheduler *scheduler, struct slot *slot)
{
	for (size_t k = slot->count; k-- > 0;) {
		const struct attempt *attempt = &scheduler->history.attempts[slot->held[k]];

		if (attempt->stage > WAITING)
			continue;
		if (attempt->twin == NONE)
			unsent_add(scheduler, attempt->job);
		attempt_cancel(scheduler, slot->held[k]);
	}
	baseline_drop_plan(scheduler, slot);
}

void scheduler_open_slots(struct scheduler *scheduler, size_t node_index, size_t count)
{
	struct node_state *node = &scheduler->nodes[node_index];

	node->open_slots = count;
	for (size_t i = 0; i < node->slot_count; i++) {
		struct slot *slot = &scheduler->slots[node->first_slot + i];

		slot->depth = i < count ? node->depth : 0;
		if (i >= count)
			take_back_jobs(scheduler, slot);
	}
	scheduler->plan_debt = 0;
}

void scheduler_skip_prefetch(struct scheduler *scheduler, size_t node)
{
	scheduler->nodes[node].depth = 1;
	scheduler_open_slots(scheduler, node, scheduler->nodes[node].open_slots);
}

void scheduler_observe_rate(struct scheduler *scheduler, size_t node, enum resource direction,
			    double rate)
{
	struct estimate *rates = node == NONE ? scheduler->total_rate : scheduler->nodes[node].rate;

	if (rate > 0 && isfinite(rate))
		estimate_observe_rate(&rates[direction], rate);
}

void scheduler_expect_output(struct scheduler *scheduler, double bytes)
{
	scheduler->extra_output = bytes;
}

const struct attempt *scheduler_attempt(const struct scheduler *scheduler, size_t attempt)
{
	return &scheduler->history.attempts[attempt];
}

size_t scheduler_unsent(const struct scheduler *scheduler)
{
	return scheduler->unsent;
}

size_t scheduler_under_way(const struct scheduler *scheduler)
{
	return scheduler->under_way;
}

bool scheduler_shares_fairly(const struct scheduler *scheduler)
{
	return scheduler->fair;
}

void scheduler_loads(struct scheduler *scheduler, double seconds[RESOURCES])
{
	scheduler->now = scheduler->executor.now(scheduler->executor.self);
	forecast(scheduler, true);
	load_test(scheduler, seconds);
}

double scheduler_speed(const struct scheduler *scheduler, size_t node)
{
	return scheduler->nodes[node].speed.value;
}

double scheduler_rate(const struct scheduler *scheduler, size_t node, enum resource direction)
{
	return scheduler->nodes[node].rate[direction].value;
}
