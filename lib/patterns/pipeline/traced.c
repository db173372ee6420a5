#include "patterns/pipeline/traced.h"

#include "pool/pool.h"
#include "pool/traced.h"

#include <stdio.h>

struct wp_traced_pipeline {
	struct wp_pause caller;
	struct wp_lock lock; /* for all the paths */
	struct wp_path end;
	struct wp_path *of_stages, *of_items; /* after their latest steps */
	struct wp_path *of_spent;             /* by the token's number, modulo the slots */
};

static size_t path_count(const struct wp_tokens *tokens)
{
	return tokens->stage_count + 2 * tokens->item_count;
}

struct wp_traced_pipeline *wp_pipeline_trace_begin(struct wp_runner *runner,
						   const struct wp_tokens *tokens)
{
	const struct wp_memory *memory = &runner->pool->core.memory;
	struct wp_pause caller = wp_path_pause(runner->pool, runner);
	struct wp_traced_pipeline *traced = wp_allocate(memory, sizeof *traced);
	struct wp_path *paths =
		traced ? wp_allocate_lines(memory, path_count(tokens), sizeof *paths) : NULL;
	if (!paths) {
		wp_release(memory, traced, sizeof *traced);
		return NULL;
	}
	*traced = (struct wp_traced_pipeline){.caller = caller,
					      .of_stages = paths,
					      .of_items = paths + tokens->stage_count,
					      .of_spent = paths + tokens->stage_count +
							  tokens->item_count};
	traced->of_stages[0] = caller.path;
	return traced;
}

void wp_pipeline_trace_end(struct wp_traced_pipeline *traced, const struct wp_tokens *tokens)
{
	if (!traced)
		return;
	wpool *pool = traced->caller.runner->pool;
	struct wp_pause caller = traced->caller;
	wp_path_join(&caller.path, &traced->end, WP_CERTAIN);
	wp_release_lines(&pool->core.memory, traced->of_stages, path_count(tokens),
			 sizeof *traced->of_stages);
	wp_release(&pool->core.memory, traced, sizeof *traced);
	wp_path_resume(pool, &caller, false);
}

static struct wp_path path_before_step(struct wp_traced_pipeline *traced,
				       const struct wp_tokens *tokens, const struct wp_item *item)
{
	wp_lock(&traced->lock);
	struct wp_path path = traced->of_stages[item->stage];
	if (item->stage > 0)
		wp_path_join(&path, &traced->of_items[item - tokens->items], WP_CERTAIN);
	else
		wp_path_join(&path, &traced->of_spent[item->token.number % tokens->item_count],
			     WP_BY_LIMIT);
	wp_unlock(&traced->lock);
	path.handovers++;
	return path;
}

static void end_step(struct wp_traced_pipeline *traced, const struct wp_tokens *tokens,
		     const struct wp_item *item, const struct wp_path *path)
{
	wp_lock(&traced->lock);
	if (!tokens->stages[item->stage].parallel)
		traced->of_stages[item->stage] = *path;
	traced->of_items[item - tokens->items] = *path;
	if (item->stage + 1 == tokens->stage_count)
		traced->of_spent[item->token.number % tokens->item_count] = *path;
	wp_path_join(&traced->end, path, WP_CERTAIN);
	wp_unlock(&traced->lock);
}

int wp_step_run_traced(struct wp_traced_pipeline *traced, const struct wp_tokens *tokens,
		       wpool_cursor *at, struct wp_item *item, void *arg)
{
	struct wp_runner *runner = wp_runner_at(at);
	const wpool_stage *stage = &tokens->stages[item->stage];
	char numbered[32];
	if (!stage->label)
		snprintf(numbered, sizeof numbered, "stage %zu", item->stage);
	struct wp_path start =
		traced ? path_before_step(traced, tokens, item) : (struct wp_path){0};
	struct wp_slice slice;
	wp_slice_open(&runner->trace, &slice, "");
	wp_trace_label(&runner->trace, stage->label ? stage->label : numbered);
	wp_path_go_on(runner, &start);
	int status = stage->fn(at, &item->token, arg);
	wp_slice_close(&runner->trace);
	if (traced)
		end_step(traced, tokens, item, &slice.path);
	return status;
}
