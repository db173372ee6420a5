/* The last steps of the present run, to explain its failure. */
#ifndef MODEL_TRACE_H
#define MODEL_TRACE_H

#include "engine.h"

#ifdef __cplusplus
extern "C" {
#endif

void model_trace_clear(void);

/* The site may be NULL. The texts must be literals. */
void model_trace(const struct model_site *site, const char *action, const void *object,
		 uint64_t value);
void model_trace_verdict(const char *what, const char *file, int line);

void model_trace_print_steps(void);
void model_trace_print_verdict(void);

#ifdef __cplusplus
}
#endif

#endif
