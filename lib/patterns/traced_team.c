/*
 * The paths of a team. A *phase* is the time between two barriers, and lasts as long as its slowest
 * member. A larger pool would make a larger team, whose phases a run cannot show. So the prediction
 * supposes that what all members have in common is work that they divided among themselves.
 */
#include "patterns/traced.h"

#include "pool/crew.h"
#include "pool/pool.h"

/* Work seldom divides evenly, so the upper end supposes that a phase has only this many parts. */
enum {
	FEWEST_PARTS = 64
};

struct wp_traced_member {
	struct wp_traced_team *team;
	struct wp_runner *runner;
	uint64_t phase;       /* from 1 */
	struct wp_path start; /* of that phase; the same for all members */
};

void wp_team_trace_begin(struct wp_traced_team *team, struct wp_runner *runner, unsigned most)
{
	team->caller = wp_path_pause(runner->pool, runner);
	/* One that asks for just as many as there are would ask for more. */
	bool grows = most == 0 || most == wp_network_active(&runner->pool->network);
	team->largest_size = grows ? WP_MOST_SEATS : most;
}

static void end_own_phase(struct wp_traced_member *self)
{
	struct wp_traced_team *team = self->team;
	const struct wp_path *end = wp_slice_stop(&self->runner->trace);
	wp_lock(&team->lock);
	struct wp_team_phase *phase = &team->phases[self->phase % 2];
	bool is_first = phase->number != self->phase;
	phase->number = self->phase;
	if (is_first)
		phase->longest = *end;
	wp_path_join(&phase->longest, end, WP_CERTAIN);
	for (unsigned i = 0; i < WP_LENGTHS; i++) {
		uint64_t own = wp_less(end->length[i], self->start.length[i]);
		phase->shortest[i] = is_first ? own : wp_least(phase->shortest[i], own);
		phase->start[i] = self->start.length[i];
	}
	wp_unlock(&team->lock);
}

/* Once every member has ended that phase. */
static struct wp_path path_after(struct wp_traced_team *team, uint64_t number, unsigned size)
{
	wp_lock(&team->lock);
	struct wp_team_phase phase = team->phases[number % 2];
	wp_unlock(&team->lock);
	uint64_t *length = phase.longest.length;
	phase.longest.handovers++;
	if (size >= team->largest_size)
		return phase.longest;
	for (unsigned i = WP_SPAN_LOW; i <= WP_SPAN_HIGH; i++) {
		uint64_t uneven = wp_less(length[i], phase.start[i] + phase.shortest[i]);
		/* A small difference is as likely to be noise as to be one member's own work. */
		if (uneven < phase.shortest[i] / (i == WP_SPAN_LOW ? 2 : 8))
			uneven = 0;
		uint64_t parts =
			i == WP_SPAN_LOW
				? team->largest_size
				: wp_most(wp_least(team->largest_size, FEWEST_PARTS), size);
		length[i] = phase.start[i] + uneven + phase.shortest[i] * size / parts;
	}
	length[WP_SPAN_FLOOR] = phase.start[WP_SPAN_FLOOR];
	return phase.longest;
}

void wp_member_run_traced(struct wp_traced_team *team, struct wp_runner *runner,
			  wpool_member *member, struct wp_traced_member **traced)
{
	struct wp_traced_member self = {team, runner, 1, team->caller.path};
	/* It has no slice if the trace has stopped since the team began. */
	struct wp_slice *slice = runner->trace.open;
	bool is_timed = slice && !wp_slice_is_running(&runner->trace);
	self.start.may_shrink |= member->size < team->largest_size;
	if (is_timed) {
		*traced = &self;
		wp_path_go_on(runner, &self.start);
	}
	team->fn(member, team->arg);
	*traced = NULL;
	if (is_timed)
		end_own_phase(&self);
}

void wp_member_wait_traced(wpool_member *member, struct wp_traced_member **traced)
{
	struct wp_traced_member *self = *traced;
	end_own_phase(self);
	*traced = NULL;
	wpool_team_barrier(member);
	*traced = self;
	self->start = path_after(self->team, self->phase++, member->size);
	wp_path_go_on(self->runner, &self->start);
}

void wp_team_trace_end(struct wp_traced_team *team, unsigned size)
{
	uint64_t last = wp_most(team->phases[0].number, team->phases[1].number);
	struct wp_path end = path_after(team, last, size);
	wp_path_join(&team->caller.path, &end, WP_CERTAIN);
	wp_path_resume(team->caller.runner->pool, &team->caller, false);
}
