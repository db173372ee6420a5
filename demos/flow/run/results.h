/* --results: a folder for each job, or a row of one table. */
#ifndef FLOW_RESULTS_H
#define FLOW_RESULTS_H

#include "flow/run/run.h"

/* Whether --results names a table. */
bool results_are_a_table(const char *path);

/* A table keeps the rows of the jobs that the journal has as done. An error fails the program. */
struct results *results_open(const char *path, const struct run_plan *plan);
void results_close(struct results *results); /* NULL is ignored */

/* A job's folder, or the first cells of its row. The caller frees it. */
char *results_place(const struct run_plan *plan, size_t job, const struct job_result *result);

/* Any one thread at a time. If it `continues`, the streams are added to earlier ones. */
void results_save(struct results *results, const char *place, size_t sequence,
		  struct spool streams[STREAMS], bool continues, struct problem *problem);

#endif
