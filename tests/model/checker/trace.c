#include "trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
	STEPS_KEPT = 1024
};

struct step {
	const struct model_site *site;
	const char *action;
	const void *object;
	uint64_t value;
	unsigned thread;
};

static struct {
	struct step steps[STEPS_KEPT];
	size_t count;
	const char *verdict, *file;
	int line;
} trace;

void model_trace_clear(void)
{
	trace.count = 0;
	model_trace_verdict("failure inside Relacy", NULL, 0);
}

void model_trace(const struct model_site *site, const char *action, const void *object,
		 uint64_t value)
{
	trace.steps[trace.count++ % STEPS_KEPT] =
		(struct step){site, action, object, value, model_this_thread()};
}

void model_trace_verdict(const char *what, const char *file, int line)
{
	trace.verdict = what;
	trace.file = file;
	trace.line = line;
}

void model_trace_print_steps(void)
{
	for (size_t i = trace.count > STEPS_KEPT ? trace.count - STEPS_KEPT : 0; i < trace.count;
	     i++) {
		const struct step *step = &trace.steps[i % STEPS_KEPT];
		printf("thread %u: %s %#" PRIx64 " at %p", step->thread, step->action, step->value,
		       step->object);
		if (step->site)
			printf(" in %s (%s:%d)", step->site->function, basename(step->site->file),
			       step->site->line);
		putchar('\n');
	}
}

void model_trace_print_verdict(void)
{
	printf("%s", trace.verdict);
	if (trace.file)
		printf(" (%s:%d)", basename(trace.file), trace.line);
	putchar('\n');
}
