#include "caches.h"

#include "common/error.h"

#include <string.h>
#include <sys/mman.h>

struct line *cache_lines;
uintptr_t modelled_end;

void caches_init(void)
{
	cache_lines =
		mmap(NULL, MEMORY_END / LINE_SIZE * sizeof *cache_lines, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (cache_lines == MAP_FAILED)
		fail("cannot reserve addresses for the model's caches");
	modelled_end = MEMORY_END;
}

static void await(ticks time)
{
	if (time > machine.self->now)
		spend(AWAITING_LINE, time - machine.self->now);
}

/* Queues for the line, and returns when it arrives. */
static ticks transfer(struct line *line, enum access access)
{
	const struct thread *self = machine.self;
	uint32_t here = 1U << self->socket;
	/* A reader needs one copy, but a writer must reach them all. */
	bool near = writes(access) ? line->sockets == here : line->sockets & here;
	ticks start = later(self->now, line->free_at);
	ticks arrival = start + machine.costs[near ? COST_NEAR : COST_FAR];

	line->free_at = writes(access) || line->owner ? arrival : start + machine.costs[COST_COPY];
	line->moved = true;
	machine.counts.transfers++;
	return arrival;
}

static void hold(struct line *line, bool alone)
{
	const struct thread *self = machine.self;

	if (alone) {
		memset(line->holders, 0, sizeof line->holders);
		line->sockets = 0;
	}
	line->owner = alone ? self->id + 1 : 0;
	line->sockets |= 1U << self->socket;
	line->holders[self->id / 64] |= UINT64_C(1) << self->id % 64;
}

/* A store waits only if the store buffer is full. */
static void buffer_store(ticks arrival)
{
	struct thread *self = machine.self;
	ticks *entry = &self->stored_at[self->stores++ % STORE_BUFFER];

	await(*entry);
	*entry = self->drained_at = later(self->drained_at, arrival);
}

void cache_access_in_order(uintptr_t address, enum access access)
{
	struct thread *self = machine.self;
	struct line *line = &cache_lines[address / LINE_SIZE];

	thread_catch_up();
	if (hits(line, access))
		return;
	if (!line->sockets) {
		hold(line, true);
		return;
	}
	ticks arrival = transfer(line, access);

	if (machine.profiling)
		profile_transfer(address, writes(access), arrival - self->now);
	hold(line, writes(access));
	if (access == WRITE || access == ATOMIC_WRITE) {
		buffer_store(arrival);
	} else {
		await(arrival);
		self->fetched = line;
		self->fetched_at = arrival;
	}
}

void cache_fence(void)
{
	await(machine.self->drained_at);
	pay(EXECUTING, COST_LOCKED);
}

void cache_access_range(const void *start, size_t size, enum access access)
{
	for (uintptr_t at = (uintptr_t)start; at < (uintptr_t)start + size;
	     at += LINE_SIZE - at % LINE_SIZE)
		cache_access((const void *)at, access);
}
