/*
 * The paths of a pipeline. A step follows its token's last step and, in a serial stage, the last
 * token's step there. A new token also follows the end of the one whose slot it needs.
 */
#ifndef WP_PATTERNS_PIPELINE_TRACED_H
#define WP_PATTERNS_PIPELINE_TRACED_H

#include "patterns/pipeline/tokens.h"
#include "pool/runner.h"

/* These enclose the caller's part. Without memory the first returns NULL, which the others accept.
 */
struct wp_traced_pipeline *wp_pipeline_trace_begin(struct wp_runner *runner,
						   const struct wp_tokens *tokens);
void wp_pipeline_trace_end(struct wp_traced_pipeline *traced, const struct wp_tokens *tokens);

/* Calls the item's stage in a slice. */
int wp_step_run_traced(struct wp_traced_pipeline *traced, const struct wp_tokens *tokens,
		       wpool_cursor *at, struct wp_item *item, void *arg);

#endif
