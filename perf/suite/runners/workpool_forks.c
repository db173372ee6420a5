/* workpool: the works that fork and join, and the loops. */
#include "fib.h"
#include "workpool.h"

static wpool *pool;

static uintptr_t run(wpool_fork_fn *fn, uintptr_t arg)
{
	uintptr_t result = 0;

	require(wpool_run(pool, fn, arg, &result), "wpool_run");
	return result;
}

/* Call fn on both arguments, in parallel if a worker is idle. */
static inline void both(wpool_cursor *at, wpool_fork_fn *fn, const void *here, const void *forked)
{
	uintptr_t unused;

	fn(wpool_fork(at, fn, (uintptr_t)forked), (uintptr_t)here);
	if (!wpool_join(at, &unused))
		fn(at, (uintptr_t)forked);
}

static uint64_t fib(unsigned n)
{
	return run(fib_forked, n);
}

struct leaves {
	uint64_t first, count;
};

static uintptr_t sum_leaves(wpool_cursor *at, uintptr_t arg)
{
	const struct leaves *all = (const struct leaves *)arg;
	struct leaves children[FAN_OUT];

	if (all->count == 1)
		return all->first;
	uint64_t each = all->count / FAN_OUT;
	for (uint64_t i = 0; i < FAN_OUT; i++)
		children[i] = (struct leaves){all->first + i * each, each};
	return wpool_fork_each(at, sum_leaves, children, sizeof *children, FAN_OUT);
}

static uint64_t fan_out(uint64_t leaves)
{
	return run(sum_leaves, (uintptr_t)(&(struct leaves){0, leaves}));
}

struct siblings {
	const uts_node *parent;
	unsigned first, count;
};

static uintptr_t uts_visit(wpool_cursor *at, uintptr_t arg)
{
	const struct siblings *all = (const struct siblings *)arg;

	if (all->count > 1) {
		unsigned half = all->count / 2;

		both(at, uts_visit, &(struct siblings){all->parent, all->first, half},
		     &(struct siblings){all->parent, all->first + half, all->count - half});
		return 0;
	}
	uts_node node;
	uts_child(all->parent, all->first, &node);
	tally_add(1);
	if (node.children)
		uts_visit(at, (uintptr_t)(&(struct siblings){&node, 0, node.children}));
	return 0;
}

static void uts(const uts_node *root)
{
	tally_add(1);
	if (root->children)
		run(uts_visit, (uintptr_t)(&(struct siblings){root, 0, root->children}));
}

/* Squares of a board's row that are still to be tried. */
struct choice {
	const queens_board *board;
	uint32_t squares;
};

static uintptr_t queens_try(wpool_cursor *at, uintptr_t arg)
{
	const struct choice *choice = (const struct choice *)arg;
	uint32_t others = choice->squares & (choice->squares - 1);

	if (others) {
		both(at, queens_try, &(struct choice){choice->board, choice->squares ^ others},
		     &(struct choice){choice->board, others});
		return 0;
	}
	queens_board board = queens_place(choice->board, choice->squares);
	struct choice next = {&board, queens_safe(&board)};
	if (!board.task_rows)
		queens_serial(&board);
	else if (next.squares)
		queens_try(at, (uintptr_t)&next);
	return 0;
}

static void queens(const queens_board *board)
{
	run(queens_try, (uintptr_t)(&(struct choice){board, queens_safe(board)}));
}

static uintptr_t sort_part(wpool_cursor *at, uintptr_t arg)
{
	sort_span span = *(const sort_span *)arg, low, high;

	if (span.count <= SORT_CUTOFF) {
		sort_serial(span);
		return 0;
	}
	sort_partition(span, &low, &high);
	both(at, sort_part, &low, &high);
	return 0;
}

static void sort(sort_span span)
{
	run(sort_part, (uintptr_t)&span);
}

static uintptr_t burn_fork(wpool_cursor *at, uintptr_t microseconds)
{
	(void)at;
	burn_microseconds((unsigned)microseconds);
	return 0;
}

struct lengths {
	unsigned short_task, long_task;
};

static uintptr_t fork_then_work(wpool_cursor *at, uintptr_t arg)
{
	const struct lengths *lengths = (const struct lengths *)arg;
	wpool_cursor *forks[SHORT_FORKS];
	uintptr_t unused;

	for (int i = 0; i < SHORT_FORKS; i++) {
		forks[i] = at;
		at = wpool_fork(at, burn_fork, lengths->short_task);
	}
	burn_microseconds(lengths->long_task);
	for (int i = SHORT_FORKS - 1; i >= 0; i--)
		if (!wpool_join(forks[i], &unused))
			burn_fork(forks[i], lengths->short_task);
	return 0;
}

static void fork_behind(unsigned short_task, unsigned long_task)
{
	run(fork_then_work, (uintptr_t)(&(struct lengths){short_task, long_task}));
}

static int iterate(wpool_cursor *at, const wpool_span *span, void *body)
{
	(void)at;
	for (int64_t i = span->begin, end = span->end; i < end; i++)
		((runtime_body *)body)((size_t)i);
	return 0;
}

static void loop(size_t count, runtime_body *body)
{
	require(wpool_for(pool, 0, (int64_t)count, 0, iterate, (void *)body), "wpool_for");
}

#ifdef HAVE_TEAMS
struct steps {
	size_t steps, count;
	runtime_body *body;
};

static void take_steps(wpool_member *member, void *arg)
{
	const struct steps all = *(const struct steps *)arg;
	size_t begin = all.count * member->rank / member->size;
	size_t end = all.count * (member->rank + 1) / member->size;

	for (size_t step = 0; step < all.steps; step++) {
		for (size_t i = begin; i < end; i++)
			all.body(i);
		wpool_team_barrier(member);
	}
}

static void team_steps(size_t steps, size_t count, runtime_body *body)
{
	wpool_team(pool, 0, take_steps, &(struct steps){steps, count, body});
}
#endif

void offer_forks_and_loops(wpool *on, runtime *offered)
{
	pool = on;
	offered->fib = fib;
	offered->fan_out = fan_out;
	offered->uts = uts;
	offered->queens = queens;
	offered->sort = sort;
	offered->fork_behind = fork_behind;
	offered->even_loop = offered->uneven_loop = loop;
#ifdef HAVE_TEAMS
	offered->team_steps = team_steps;
#endif
}
