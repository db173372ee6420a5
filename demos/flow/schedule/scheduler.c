/* Setting a scheduler up, its events, and the steps of one decision. */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/schedule/policies.h"

const char *const policy_names[POLICIES + 1] = {"rr",        "fifo",   "lpt",  "complete",
						"effective", "switch", "auto", NULL};

struct scheduler {
	struct strategy strategy;
	struct placement placement;
	struct forecast forecast;
	struct chooser *chooser;
	size_t endgame_jobs, phase_capacity;
	bool fair, has_fixed_plan;
	/* See scheduler_decide(). */
	size_t plan_debt;
	double plan_expires, timer;
};

/* Costs of plans. */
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

static void add_nodes(struct placement *placement, const struct platform *platform, size_t depth)
{
	size_t next_slot = 0;

	for (size_t i = 0; i < platform->node_count; i++) {
		const struct node *node = &platform->nodes[i];

		placement->nodes[i] = (struct node_state){
			.first_slot = next_slot,
			.slot_count = node->slots,
			.open_slots = node->slots,
			.depth = depth,
			.speed = {.value = node->assumed_speed},
			.rate = {{.value = node->rate[SEND]}, {.value = node->rate[RETURN]}}};
		for (size_t k = 0; k < node->slots; k++)
			placement->slots[next_slot++] =
				(struct slot){.node = i, .depth = depth, .first_planned = NONE};
	}
}

struct scheduler *scheduler_create(struct workload workload, const struct platform *platform,
				   struct strategy strategy, struct executor executor)
{
	struct scheduler *scheduler = xmalloc(1, sizeof(*scheduler));
	struct placement *placement = &scheduler->placement;
	size_t slots = platform_slots(platform), nodes = platform->node_count;
	bool one_at_a_time = strategy.policy == POLICY_RR || strategy.policy == POLICY_FIFO;

	executor.plan_budget = executor.plan_budget ? executor.plan_budget : DEFAULT_BUDGET;
	*scheduler =
		(struct scheduler){.strategy = strategy,
				   .endgame_jobs = (size_t)lesser(
					   ENDGAME_MAX_JOBS, ceil(strategy.lambda * (double)slots)),
				   .timer = INFINITY,
				   .fair = one_at_a_time || strategy.policy == POLICY_COMPLETE};
	*placement = (struct placement){
		.workload = workload,
		.executor = executor,
		.total_rate = {{.value = platform->rate[SEND]}, {.value = platform->rate[RETURN]}},
		.nodes = xmalloc(nodes, sizeof(struct node_state)),
		.slots = xmalloc(slots, sizeof(struct slot)),
		.node_count = nodes,
		.slot_count = slots,
		.job_flags = xcalloc(workload.count, 1),
		.next_planned = xmalloc(workload.count, sizeof(size_t)),
		.changed_slots = xmalloc(slots, sizeof(size_t))};
	scheduler->forecast = (struct forecast){
		.placement = placement,
		.slots = xcalloc(slots, sizeof(struct slot_forecast)),
		.nodes = xcalloc(nodes, sizeof(struct node_forecast)),
		.with_returns = strategy.policy == POLICY_AUTO,
		.costly = (size_t)greater(CHEAP_PLAN, (double)executor.plan_budget)};
	scheduler->chooser = chooser_create(&scheduler->forecast);
	add_nodes(placement, platform, one_at_a_time ? 1 : SLOT_DEPTH);
	ranking_init(&placement->heaviest, workload, heaviest_first);
	ranking_init(&placement->other, workload, policy_other_order(strategy.policy));
	for (size_t job = 0; job < workload.count; job++)
		unsent_add(placement, job);
	return scheduler;
}

struct history scheduler_finish(struct scheduler *scheduler)
{
	struct placement *placement = &scheduler->placement;
	struct history history = placement->history;

	chooser_free(scheduler->chooser);
	free(scheduler->forecast.slots);
	free(scheduler->forecast.nodes);
	ranking_free(&placement->heaviest);
	ranking_free(&placement->other);
	free(placement->nodes);
	free(placement->slots);
	free(placement->job_flags);
	free(placement->next_planned);
	free(placement->sending);
	free(placement->changed_slots);
	free(placement->spent);
	free(scheduler);
	return history;
}

static void record_phase(struct scheduler *scheduler, enum resource bottleneck)
{
	struct placement *placement = &scheduler->placement;
	struct history *history = &placement->history;
	size_t count = history->phase_count;

	if (count && (placement->forgets || history->phases[count - 1].bottleneck == bottleneck))
		return;
	history->phases =
		xgrow(history->phases, &scheduler->phase_capacity, count + 1, sizeof(struct phase));
	history->phases[history->phase_count++] = (struct phase){placement->now, bottleneck};
}

static void drop_plans(struct placement *placement)
{
	for (size_t i = 0; i < placement->slot_count; i++)
		placement->slots[i].first_planned = NONE;
}

static void dispatch(struct scheduler *scheduler, const double loads[RESOURCES])
{
	struct placement *placement = &scheduler->placement;
	enum policy policy = scheduler->strategy.policy;

	if (policy_is_baseline(policy)) {
		if (policy != POLICY_FIFO && !scheduler->has_fixed_plan)
			baseline_plan(placement, scheduler->chooser, policy);
		scheduler->has_fixed_plan = true;
		baseline_dispatch(placement, policy);
		return;
	}
	drop_plans(placement);
	if (placement->unsent > scheduler->endgame_jobs)
		scheduler->fair = walk_dispatch(&scheduler->forecast, scheduler->chooser, policy,
						scheduler->endgame_jobs, loads);
	if (placement->unsent && placement->unsent <= scheduler->endgame_jobs) {
		drop_plans(placement);
		endgame_dispatch(&scheduler->forecast);
	}
}

static bool has_room(const struct placement *placement)
{
	for (size_t i = 0; i < placement->slot_count; i++)
		if (slot_has_room(&placement->slots[i]))
			return true;
	return false;
}

static void plan(struct scheduler *scheduler)
{
	struct placement *placement = &scheduler->placement;
	double loads[RESOURCES];

	scheduler->forecast.cost = 0;
	forecast_make(&scheduler->forecast, true);
	load_test(&scheduler->forecast, loads);
	record_phase(scheduler, greatest_resource(loads));
	if (placement->unsent)
		dispatch(scheduler, loads);
	if (scheduler->strategy.policy == POLICY_AUTO || scheduler->strategy.copies)
		scheduler->timer = rescue(&scheduler->forecast, scheduler->chooser,
					  scheduler->strategy.copies);
	if (scheduler->forecast.cost <= scheduler->forecast.costly ||
	    policy_is_baseline(scheduler->strategy.policy))
		return;
	scheduler->plan_debt = scheduler->forecast.cost / placement->executor.plan_budget;
	scheduler->plan_expires =
		placement->now + LONGEST_DELAY * (placement->now + loads[greatest_resource(loads)]);
	scheduler->timer = greater(scheduler->timer, scheduler->plan_expires);
}

static void follow_plan(struct scheduler *scheduler, struct slot *slot)
{
	while (slot_has_room(slot) && slot->first_planned != NONE)
		slot_send_planned(&scheduler->placement, slot);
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
	struct placement *placement = &scheduler->placement;

	placement->now = placement->executor.now(placement->executor.self);
	while (placement->changed_count) {
		struct slot *slot =
			&placement->slots[placement->changed_slots[--placement->changed_count]];

		slot->changed = false;
		slot_start_next(placement, slot);
		if (scheduler->plan_debt)
			follow_plan(scheduler, slot);
	}
	if (scheduler->plan_debt && placement->now < scheduler->timer && placement->under_way) {
		scheduler->plan_debt--;
	} else {
		scheduler->plan_debt = 0;
		scheduler->timer = INFINITY;
		if ((placement->unsent || placement->under_way) && has_room(placement))
			plan(scheduler);
	}
	placement->has_news = false;
	return scheduler->timer;
}

bool scheduler_has_news(const struct scheduler *scheduler)
{
	return scheduler->placement.has_news;
}

void scheduler_arrived(struct scheduler *scheduler, size_t attempt)
{
	struct placement *placement = &scheduler->placement;

	attempt_enter_stage(placement, attempt, WAITING);
	slot_note_change(placement, placement->history.attempts[attempt].slot);
}

void scheduler_computed(struct scheduler *scheduler, size_t id, double seconds)
{
	struct placement *placement = &scheduler->placement;
	const struct attempt *attempt = &placement->history.attempts[id];
	double work = placement->workload.jobs[attempt->job].work;
	enum policy policy = scheduler->strategy.policy;

	if (work > 0 && seconds > 0)
		estimate_observe(&placement->nodes[attempt->node].speed, work / seconds);
	attempt_enter_stage(placement, id, RETURNING);
	if (policy != POLICY_RR && policy != POLICY_FIFO)
		attempt_leave_slot(placement, id);
}

void scheduler_returned(struct scheduler *scheduler, size_t attempt)
{
	size_t twin = attempt_end(&scheduler->placement, attempt, SUCCEEDED);

	if (twin != NONE)
		attempt_cancel(&scheduler->placement, twin);
}

bool scheduler_failed(struct scheduler *scheduler, size_t attempt)
{
	struct placement *placement = &scheduler->placement;

	placement->job_flags[placement->history.attempts[attempt].job] |= JOB_FAILED_BEFORE;
	return attempt_end(placement, attempt, FAILED) == NONE;
}

void scheduler_retry(struct scheduler *scheduler, size_t job)
{
	unsent_add(&scheduler->placement, job);
	if (scheduler->plan_debt)
		scheduler->timer = lesser(scheduler->timer, scheduler->plan_expires);
}

void scheduler_withhold_jobs(struct scheduler *scheduler)
{
	struct placement *placement = &scheduler->placement;

	placement->forgets = true;
	for (size_t job = 0; job < placement->workload.count; job++)
		unsent_remove(placement, job);
}

void scheduler_add(struct scheduler *scheduler, size_t job)
{
	scheduler->placement.job_flags[job] = 0;
	unsent_add(&scheduler->placement, job);
}

static void take_back_jobs(struct placement *placement, struct slot *slot)
{
	for (size_t k = slot->count; k-- > 0;) {
		const struct attempt *attempt = &placement->history.attempts[slot->held[k]];

		if (attempt->stage > WAITING)
			continue;
		if (attempt->twin == NONE)
			unsent_add(placement, attempt->job);
		attempt_cancel(placement, slot->held[k]);
	}
	baseline_drop_plan(placement, slot);
}

void scheduler_open_slots(struct scheduler *scheduler, size_t node_index, size_t count)
{
	struct placement *placement = &scheduler->placement;
	struct node_state *node = &placement->nodes[node_index];

	node->open_slots = count;
	for (size_t i = 0; i < node->slot_count; i++) {
		struct slot *slot = &placement->slots[node->first_slot + i];

		slot->depth = i < count ? node->depth : 0;
		if (i >= count)
			take_back_jobs(placement, slot);
	}
	scheduler->plan_debt = 0;
	placement->has_news = true;
}

void scheduler_skip_prefetch(struct scheduler *scheduler, size_t node)
{
	scheduler->placement.nodes[node].depth = 1;
	scheduler_open_slots(scheduler, node, scheduler->placement.nodes[node].open_slots);
}

void scheduler_observe_rate(struct scheduler *scheduler, size_t node, enum resource direction,
			    double rate)
{
	struct estimate *rates = node == NONE ? scheduler->placement.total_rate
					      : scheduler->placement.nodes[node].rate;

	if (rate > 0 && isfinite(rate))
		estimate_observe_rate(&rates[direction], rate);
}

void scheduler_expect_output(struct scheduler *scheduler, double bytes)
{
	scheduler->placement.extra_output = bytes;
}

const struct attempt *scheduler_attempt(const struct scheduler *scheduler, size_t attempt)
{
	return &scheduler->placement.history.attempts[attempt];
}

size_t scheduler_unsent(const struct scheduler *scheduler)
{
	return scheduler->placement.unsent;
}

size_t scheduler_under_way(const struct scheduler *scheduler)
{
	return scheduler->placement.under_way;
}

bool scheduler_shares_fairly(const struct scheduler *scheduler)
{
	return scheduler->fair;
}

void scheduler_loads(struct scheduler *scheduler, double seconds[RESOURCES])
{
	struct placement *placement = &scheduler->placement;

	placement->now = placement->executor.now(placement->executor.self);
	forecast_make(&scheduler->forecast, true);
	load_test(&scheduler->forecast, seconds);
}

double scheduler_speed(const struct scheduler *scheduler, size_t node)
{
	return scheduler->placement.nodes[node].speed.value;
}
