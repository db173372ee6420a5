/*
 * A topology says to which run queue a new task goes, and along which links a worker may take. It
 * only describes: lib/queues does the moving.
 *
 * Run queues are numbered: the workers, then the masters with the root first. Links are of two
 * kinds. An upstream link joins a run queue to the one that feeds it, and those links form a tree.
 * Peer links join every worker to every other.
 */
#ifndef WP_TOPOLOGY_TOPOLOGY_H
#define WP_TOPOLOGY_TOPOLOGY_H

#include <workpool/pool.h>

#include <limits.h>

/* Answers in place of a run queue's number. */
#define WP_NO_RUN_QUEUE UINT_MAX
#define WP_EACH_IN_TURN (UINT_MAX - 1)
#define WP_BY_SUBMITTER (UINT_MAX - 2) /* some worker, the same for one thread's tasks */

struct wp_shape {
	unsigned workers; /* the most that the pool can have */
	unsigned fanout;
};

struct wp_feed {
	unsigned upstream;
	unsigned stock; /* tasks that the run queue draws ahead of need; a worker's is 0 or 1 */
};

struct wp_topology {
	unsigned usual_fanout, least_fanout;
	unsigned most_workers;
	bool moves_work, has_peer_links;

	/* Where a task from outside goes, and one that a worker makes: itself means its deque. */
	unsigned (*entry)(const struct wp_shape *shape);
	unsigned (*home)(const struct wp_shape *shape, unsigned worker);

	/* Both NULL without upstream links. */
	unsigned (*masters)(const struct wp_shape *shape);
	struct wp_feed (*feed)(const struct wp_shape *shape, unsigned run_queue);
};

extern const struct wp_topology wp_central, wp_distributed, wp_line, wp_static, wp_tree;

/* NULL for a value that names none. */
const struct wp_topology *wp_topology_named(wpool_topology name);

/* Answers that several topologies give. */
unsigned wp_root_master(const struct wp_shape *shape);
unsigned wp_home_at_root(const struct wp_shape *shape, unsigned worker);
unsigned wp_one_master(const struct wp_shape *shape);

#endif
