/* Trees of forks, bushy or so deep that the fork stack grows, with more work at some leaves. */
#include "activities.h"
#include "host.h"
#include "lineage.h"

enum {
	DEEPEST_CHAIN = 600,
	WIDEST_BRANCH = 7
};

struct tree {
	bool chain, invoked;
	uint32_t whim_odds;
	unsigned nested_bits;
};

struct branch {
	struct lineage lineage;
	const struct tree *tree;
	uint64_t seed;
	uint32_t leaves, runs;
};

static void visit_leaf(wpool_cursor *at, const struct tree *tree, uint64_t *random)
{
	if ((uint32_t)random_next(random) % tree->whim_odds != 0)
		return;
	expect(!tree->invoked || !wpool_cancelled_at(at));
	digress_at(at, random, tree->nested_bits);
}

static uintptr_t count_leaves(wpool_cursor *at, uintptr_t arg);

static uintptr_t split(wpool_cursor *at, struct branch *branch, uint64_t *random)
{
	uint32_t leaves = branch->leaves;
	uint32_t given = branch->tree->chain ? 1 : 1 + (uint32_t)random_next(random) % (leaves - 1);
	struct branch forked = {
		{.parent = &branch->lineage}, branch->tree, random_next(random), given, 0};
	struct branch kept = {
		{.parent = &branch->lineage}, branch->tree, random_next(random), leaves - given, 0};
	uintptr_t theirs;
	uintptr_t ours =
		count_leaves(wpool_fork(at, count_leaves, (uintptr_t)&forked), (uintptr_t)&kept);

	lineage_enter(&forked.lineage);
	bool taken = wpool_join(at, &theirs);
	lineage_leave(&branch->lineage);
	expect(forked.runs == taken);
	if (!taken)
		theirs = count_leaves(at, (uintptr_t)&forked);
	expect(forked.runs == 1 && theirs == given);
	return ours + theirs;
}

static uintptr_t fork_each_leaf(wpool_cursor *at, struct branch *branch, uint64_t *random)
{
	struct branch leaves[WIDEST_BRANCH];
	for (uint32_t i = 0; i < branch->leaves; i++)
		leaves[i] = (struct branch){
			{.parent = &branch->lineage}, branch->tree, random_next(random), 1, 0};
	uintptr_t sum = wpool_fork_each(at, count_leaves, leaves, sizeof *leaves, branch->leaves);
	for (uint32_t i = 0; i < branch->leaves; i++)
		expect(leaves[i].runs == 1);
	return sum;
}

static uintptr_t count_leaves(wpool_cursor *at, uintptr_t arg)
{
	struct branch *branch = (struct branch *)arg;
	const struct lineage *outer = lineage_enter(&branch->lineage);
	uint64_t random = branch->seed;
	uintptr_t leaves = 1;
	branch->runs++;
	if (branch->leaves == 1)
		visit_leaf(at, branch->tree, &random);
	else if (branch->leaves <= WIDEST_BRANCH && one_in(&random, 4))
		leaves = fork_each_leaf(at, branch, &random);
	else
		leaves = split(at, branch, &random);
	lineage_leave(outer);
	return leaves;
}

static struct branch plant(struct tree *tree, uint64_t *random, unsigned size_bits)
{
	bool chain = one_in(random, 6);
	uint32_t leaves = chain ? 1 + (uint32_t)random_below(random, DEEPEST_CHAIN)
				: random_size(random, size_bits);
	*tree = (struct tree){chain, false, 1 + leaves / random_size(random, 3), size_bits / 3};
	return (struct branch){{.parent = present_work}, tree, random_next(random), leaves, 0};
}

void nest_forks(wpool_cursor *at, uint64_t *random, unsigned size_bits)
{
	struct tree tree;
	struct branch root = plant(&tree, random, size_bits);
	expect(count_leaves(at, (uintptr_t)&root) == root.leaves);
	add_to(&totals.forks, root.leaves - 1);
}

void use_invoke(uint64_t *random)
{
	struct tree tree;
	struct branch root = plant(&tree, random, present_work ? 6 : trial.size_bits * 3 / 4);
	tree.invoked = true;
	wpool *pool = !present_work && one_in(random, 8) ? NULL : trial.pool;
	expect(wpool_invoke(pool, count_leaves, (uintptr_t)&root) == root.leaves);
	expect(root.runs == 1);
	add_to(&totals.forks, root.leaves - 1);
}

void use_forks(uint64_t *random)
{
	struct tree tree;
	struct branch root = plant(&tree, random, trial.size_bits * 3 / 4);
	uintptr_t leaves = 0;
	int error = wpool_run(trial.pool, count_leaves, (uintptr_t)&root, &leaves);
	expect(error ? host_caused(error) && root.runs == 0 : leaves == root.leaves);
	add_to(&totals.forks, error ? 0 : leaves - 1);
}
