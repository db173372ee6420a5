/* Pipelines: a stream of tokens passes through stages, some in order and some in parallel. */
#ifndef WORKPOOL_PIPELINE_H
#define WORKPOOL_PIPELINE_H

#include <workpool/fork.h>

WPOOL_BEGIN_DECLS

/* One item of the stream. It is valid during a call of a stage. Only `end` may be written. */
typedef struct wpool_token {
	void *slot;           /* this token's element of `slots`, until its last stage ends */
	uint64_t number;      /* from 0 */
	unsigned participant; /* below wpool_max_workers(); no two running stages share one */
	bool end;             /* the first stage sets it when there is no more input */
} wpool_token;

/* A nonzero result stops the pipeline. */
typedef int wpool_stage_fn(wpool_cursor *at, wpool_token *token, void *arg);

typedef struct wpool_stage {
	wpool_stage_fn *fn;
	bool parallel;     /* if false, it sees the tokens one at a time and in order */
	const char *label; /* names it in a trace and in a report; may be NULL */
} wpool_stage;

/*
 * Pass tokens through the stages until the first stage, which must not be parallel, sets `end`.
 * That token carries nothing and enters no later stage. At most slot_count tokens are under way,
 * each with its own slot_size bytes of `slots`. While the first stage blocks on input, the tokens
 * before it go on to the end. No stage may wait for a later token, which may not have started.
 *
 * After a nonzero result no new token starts, and no later token enters another stage. Earlier
 * tokens go on to the end.
 *
 * Threads:   any, as for wpool_for(), and the caller takes part in the same way.
 * Ownership: the slots are the caller's. The library never reads or writes them.
 * Blocks:    until every stage that began has ended. Meanwhile it runs only this pipeline's work.
 *
 * Returns 0; the first nonzero result of a stage; -ECANCELED if the caller is a task of this pool
 * whose group was cancelled or failed; or, with nothing run, -EINVAL or -ENOMEM.
 */
WPOOL_API int wpool_pipeline(wpool *pool, const wpool_stage *stages, size_t stage_count,
			     void *slots, size_t slot_size, size_t slot_count, void *arg);

WPOOL_END_DECLS

#endif
