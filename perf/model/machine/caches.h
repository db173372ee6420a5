/* Who holds each cache line, and what an access costs. Hits are inline, for speed. */
#ifndef MODEL_CACHES_H
#define MODEL_CACHES_H

#include "machine.h"

/* How far a thread may lead the others on a line that none of them has ever used. */
#define PRIVATE_LEAD (2 * MICROSECOND)

enum access {
	READ,
	WRITE,
	ATOMIC_READ,
	ATOMIC_WRITE,
	LOCKED_WRITE
};

struct line {
	ticks free_at;    /* when it can next be sent to a core */
	uint32_t owner;   /* 1 + the id of the only thread that holds it, or 0 */
	uint16_t sockets; /* a bit for each that has a copy */
	bool moved;       /* more than one thread has used it */
	uint64_t holders[MOST_THREADS / 64];
};

/* One for each line below the end, which is 0 until the machine runs. */
extern struct line *cache_lines;
extern uintptr_t modelled_end;

void caches_init(void);
void cache_fence(void);
void cache_access_range(const void *start, size_t size, enum access access);

/* Lets earlier threads run, and then fetches the line if it must. */
void cache_access_in_order(uintptr_t address, enum access access);

static inline ticks later(ticks a, ticks b)
{
	return a > b ? a : b;
}

static inline bool writes(enum access access)
{
	return access != READ && access != ATOMIC_READ;
}

static inline bool hits(const struct line *line, enum access access)
{
	unsigned id = machine.self->id;

	return writes(access) ? line->owner == id + 1 : line->holders[id / 64] >> id % 64 & 1;
}

/*
 * Whether a hit can go ahead of threads with earlier clocks, which saves most switches. It can lead
 * them by the time that they would need to take the line. After a transfer that time counts from
 * its end, or the threads queued behind it would seem to have taken the line before it arrived.
 * Plain accesses are bounded too, or threads that falsely share a line would never meet on it.
 */
static inline bool may_run_ahead(const struct line *line, enum access access)
{
	const struct thread *self = machine.self;
	bool plain = access == READ || access == WRITE;
	ticks since = self->now - (plain && !line->moved ? PRIVATE_LEAD : machine.costs[COST_NEAR]);

	return since <= machine.next || (since <= self->fetched_at &&
					 (plain || access == ATOMIC_READ || line == self->fetched));
}

/* Call it just before the access itself. */
static inline __attribute__((always_inline)) void cache_access(const volatile void *object,
							       enum access access)
{
	uintptr_t address = (uintptr_t)object;

	if (address >= modelled_end)
		return;
	struct line *line = &cache_lines[address / LINE_SIZE];

	if (access == LOCKED_WRITE)
		cache_fence();
	if (!hits(line, access) || !may_run_ahead(line, access))
		cache_access_in_order(address, access);
	pay(EXECUTING, COST_ACCESS);
	/* Nobody can see a value before it was stored. */
	if (access == ATOMIC_WRITE || access == LOCKED_WRITE)
		line->free_at = later(line->free_at, machine.self->now);
}

#endif
