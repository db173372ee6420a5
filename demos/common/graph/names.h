/* Numbers the vertices of a file by first mention, and remembers what they are called. */
#ifndef COMMON_GRAPH_NAMES_H
#define COMMON_GRAPH_NAMES_H

#include "common/graph/graph.h"

/* Whether the name is a number below 10^18 as we would print it: "007" is not. */
bool name_to_number(const char *name, size_t length, uint64_t *number);
const char *number_to_name(uint64_t number, struct vertex_text *scratch);

struct vertex_names *names_create(void);
void names_free(struct vertex_names *names);

/*
 * The vertex of that name, which is new if the name is; "2.0" is "2". NO_VERTEX if there are too
 * many vertices, or if the name is not UTF-8. One thread at a time.
 */
uint32_t names_add_number(struct vertex_names *names, uint64_t number);
uint32_t names_add_text(struct vertex_names *names, const char *name, size_t length);

/* Once the table has outgrown the cache, it pays to prefetch a name shortly before adding it. */
bool names_outgrow_cache(const struct vertex_names *names);
void names_prefetch_number(const struct vertex_names *names, uint64_t number);
void names_prefetch_text(const struct vertex_names *names, const char *name, size_t length);

/* If two names are probably one written two ways, as are "Köln" and "koln", add a remark. */
void names_remark_on_twins(const struct vertex_names *names, char **remark);

uint32_t names_count(const struct vertex_names *names);
bool name_is_text(const struct vertex_names *names, uint32_t vertex);
const char *names_text(const struct vertex_names *names, uint32_t vertex,
		       struct vertex_text *scratch);

/* The vertex of that name, or NO_VERTEX. */
uint32_t names_find(const struct vertex_names *names, const char *name, size_t length);

#endif
