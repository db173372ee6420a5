/* Showing trials, as a table or as a picture. */
#ifndef MODEL_REPORT_H
#define MODEL_REPORT_H

#include "trial.h"

enum {
	TOPOLOGIES = WPOOL_STATIC + 1
};

/* By wpool_topology, and then NULL. */
extern const char *const topology_names[TOPOLOGIES + 1];

void print_heading(void);

/* `on_four` is the same trial on four workers, where the workload's figure needs it. */
void print_trial(const struct trial *trial, const struct trial *on_four);

/* A plot for each workload. The trials are in order of workload, topology and workers. */
void write_chart(const char *path, const struct trial *trials, size_t count);

/* tables.c: runs what the manual shows, and writes its Markdown tables. False if a trial failed. */
bool write_tables(const char *path, const struct trial *common, size_t seeds);

#endif
