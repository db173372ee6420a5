/* Recursion, by forks and by spawns. */
#include "workloads.h"

enum {
	EMPTY_TREE_NODES = (1 << 19) - 1,
	/* The size of fib that is timed on one worker. */
	SAMPLE_FIB = 22
};

static _Alignas(LINE_SIZE) struct {
	unsigned shape;
	wpool_group *group;
} tree;

/* A subtree is a range of node numbers, packed into a word. The first is its root. */
static uintptr_t subtree(uint64_t first, uint64_t count)
{
	return count ? count << 32 | first : 0;
}

struct children {
	uintptr_t left, right; /* 0: none */
};

/* Does the root's work. */
static inline struct children visit(uintptr_t nodes)
{
	uint64_t root = (uint32_t)nodes, below = (nodes >> 32) - 1, left = below / 2;
	unsigned shape = tree.shape;

	if (shape & LOPSIDED)
		left = trial_hash(root) % 2 ? below / 10 : below - below / 10;
	/* With an odd number of nodes on each side, each node has two children or none. */
	if (shape & HELD && below > 0)
		left = (left - 1) | 1;
	if (shape & HELD && below == 0)
		trial_work_until_all_take_part(root);
	else
		trial_work(root, shape & (EMPTY | HELD) ? 0 : TASK_LENGTH);
	return (struct children){subtree(root + 1, left), subtree(root + 1 + left, below - left)};
}

static uintptr_t fork_node(wpool_cursor *at, uintptr_t nodes)
{
	struct children children = visit(nodes);

	if (!children.left || !children.right)
		return 1 + (children.left | children.right
				    ? fork_node(at, children.left | children.right)
				    : 0);
	uintptr_t right, left = fork_node(wpool_fork(at, fork_node, children.right), children.left);

	if (!wpool_join(at, &right))
		right = fork_node(at, children.right);
	return 1 + left + right;
}

/* A spawn that fails also fails its group. */
static int spawn_node(wpool_context *context, void *nodes)
{
	struct children children = visit((uintptr_t)nodes);

	if (children.right)
		wpool_spawn(context, spawn_node, (void *)children.right);
	if (children.left)
		wpool_spawn(context, spawn_node, (void *)children.left);
	return 0;
}

static int submit_node(wpool_context *context, void *nodes)
{
	struct children children = visit((uintptr_t)nodes);

	(void)context;
	if (children.right)
		REQUIRE(wpool_submit(tree.group, submit_node, (void *)children.right));
	if (children.left)
		REQUIRE(wpool_submit(tree.group, submit_node, (void *)children.left));
	return 0;
}

static void walk(wpool *pool, uint64_t nodes)
{
	uintptr_t visited;

	if (tree.shape & BY_SPAWNS) {
		REQUIRE(wpool_submit(tree.group, tree.shape & URGENT ? submit_node : spawn_node,
				     (void *)subtree(0, nodes)));
		REQUIRE(wpool_group_wait(tree.group));
	} else {
		REQUIRE(wpool_run(pool, fork_node, subtree(0, nodes), &visited));
		trial_check(visited == nodes, "the joins gave a wrong sum");
	}
}

void run_tree(struct setting setting)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	uint64_t nodes = (uint64_t)(setting.work / TASK_LENGTH) + 1;

	tree.shape = setting.variant;
	if (tree.shape & EMPTY)
		nodes = EMPTY_TREE_NODES;
	if (tree.shape & HELD)
		nodes = 2 * setting.workers - 1;
	if (tree.shape & URGENT)
		options.priority = WPOOL_PRIORITY_HIGH;
	REQUIRE(wpool_group_create(&tree.group, setting.pool, &options));
	trial_start();
	walk(setting.pool, nodes);
	trial_stop(nodes, tree.shape & EMPTY ? nodes : 1);
	REQUIRE(wpool_group_destroy(tree.group));
}

static uintptr_t fib(wpool_cursor *at, uintptr_t n)
{
	if (n < 2)
		return n;
	uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);

	if (!wpool_join(at, &a))
		a = fib(at, n - 1);
	return a + b;
}

static uint64_t plain_fib(unsigned n)
{
	uint64_t current = 0, next = 1;

	while (n--) {
		next += current;
		current = next - current;
	}
	return current;
}

static uint64_t forks_of_fib(unsigned n)
{
	return plain_fib(n + 1) - 1;
}

static uintptr_t time_a_fork(wpool_cursor *at, uintptr_t n)
{
	ticks began = trial_now();

	fib(at, n);
	return (uint64_t)(trial_now() - began) / forks_of_fib((unsigned)n);
}

void run_fib(struct setting setting)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	wpool *alone;
	uintptr_t fork_time, result;
	unsigned n = 2;

	options.workers = 1;
	REQUIRE(wpool_create(&alone, &options));
	REQUIRE(wpool_run(alone, time_a_fork, SAMPLE_FIB, &fork_time));
	REQUIRE(wpool_destroy(alone));
	while (fork_time > 0 && (ticks)(forks_of_fib(n + 1) * fork_time) <= setting.work)
		n++;
	wake_every_worker(setting.pool);
	trial_start();
	REQUIRE(wpool_run(setting.pool, fib, n, &result));
	trial_stop(0, 1);
	trial_check(result == plain_fib(n), "the sum is wrong");
	trial_set_work(forks_of_fib(n), (ticks)(forks_of_fib(n) * fork_time));
}
