/* Programs that are slow for one known reason each, and some with nothing wrong. */
#ifndef PERF_PLANTED_H
#define PERF_PLANTED_H

#include <workpool/workpool.h>

struct planted {
	const char *name;
	const char *cause; /* its name in lib/report/figures.h */
	const char *words; /* that the report's last sentence must hold */
	wpool_topology topology;
	int (*run)(wpool *pool, wpool_group *group);
};

/* The last has no name. */
extern const struct planted planted[];

#endif
