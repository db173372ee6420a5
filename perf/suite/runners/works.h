/* The pieces of work: their inputs, what is timed and how the answer is checked. */
#ifndef PERF_WORKS_H
#define PERF_WORKS_H

#include "harness.h"
#include "runtime.h"

#include <err.h>
#include <stdlib.h>

typedef struct work_input {
	uint64_t size;
	uint64_t detail;     /* a cut-off, a task's length in steps, or the like */
	uint64_t conditions; /* see catalog.h */
} work_input;

typedef struct work {
	const char *name;
	void (*run)(const runtime *on, work_input input, perf_trial *trial);
	uint64_t warm_up_size; /* 0: the work needs a fresh process, so it runs just once */
	bool fed, counted;     /* see runtime_setup */
	bool blocks;           /* `detail` of its tasks block */
} work;

/* Each list ends with an entry that has no name. */
extern const work throughput_works[];
extern const work resource_works[];
extern const work combined_works[];
extern const work handover_works[];
extern const work gzip_works[];

/* Called once the runtime has started, so that it still believes that it has every CPU. */
void place_threads(uint64_t conditions);

#define OFFERED(call) ((call) ? (void)0 : errx(EXIT_FAILURE, "this runtime lacks %s", #call))

static inline void expect(uint64_t answer, uint64_t right)
{
	if (answer != right)
		errx(EXIT_FAILURE, "the answer is %ju, but should be %ju", (uintmax_t)answer,
		     (uintmax_t)right);
}

#endif
