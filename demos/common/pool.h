/* The pool flags: --workers, --topology, --polling, --fanout, --stats and --trace. */
#ifndef COMMON_POOL_H
#define COMMON_POOL_H

#include <jansson.h>
#include <stdio.h>
#include <workpool/workpool.h>

#include "common/options.h"

struct pool_flags {
	wpool_options options; /* a program may adjust these before pool_start() */
	bool shape_given;      /* any of --workers, --topology, --polling and --fanout */
	bool stats;
	const char *trace;  /* a path, or NULL */
	const char *advice; /* the way out if the pool cannot start; NULL: "try fewer --workers" */
};

/* A child for a command's argp. Its input is a struct pool_flags, which it presets. */
extern const struct argp pool_argp;

/* Indexed by the library's constants; each ends with NULL. */
extern const char *const topology_names[];
extern const char *const polling_names[];

/* Create the pool that the flags describe, or fail the program. */
wpool *pool_start(const struct pool_flags *flags);

/*
 * Once the pool's work is done: write the trace and report the statistics, if the flags ask for
 * them, and destroy the pool. Statistics become the member "stats" of `json` or, if that is NULL,
 * are printed on `text`.
 */
void pool_finish(wpool *pool, const struct pool_flags *flags, json_t *json, FILE *text);

/* The statistics alone, for a pool that lives on. */
json_t *pool_stats_json(const wpool *pool);
void pool_stats_print(const wpool *pool, FILE *text);

/* Tasks and forks that have crossed a link. */
uint64_t pool_transfers(const wpool *pool);

#endif
