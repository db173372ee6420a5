/* Relacy's record of each address that a run touches, and the run's heap. */
#include "relacy.hpp"
#include "trace.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
extern "C" char __start_model_thread_locals[], __stop_model_thread_locals[];

namespace
{

constexpr size_t HEAP_BYTES = 1 << 20, ALIGNMENT = 128, MOST_ATOMICS = 2048;
constexpr unsigned TABLE_BITS = 14;

using accesses = rl::var_data_impl<MODEL_THREADS>;

/* Allocating and freeing count as writes to it, and any use of its memory as a read. */
struct block {
	accesses uses;
	bool freed;
};

struct location {
	const void *address;
	block *within; /* NULL outside the heap */
	model_atomic *atomic;
	accesses plain;
};

/* Emptied for each run, with no destructor called. */
template <typename T, size_t capacity> struct store {
	alignas(T) char bytes[capacity * sizeof(T)];
	size_t count;

	T *add()
	{
		model_expect(count < capacity);
		return new (&bytes[count++ * sizeof(T)]) T();
	}
};

store<block, HEAP_BYTES / ALIGNMENT> blocks;
store<location, 1 << (TABLE_BITS - 1)> locations;
store<model_atomic, MOST_ATOMICS> atomics;
location *table[1 << TABLE_BITS];

alignas(ALIGNMENT) char heap[HEAP_BYTES];
block *block_of_line[HEAP_BYTES / ALIGNMENT];
size_t heap_used, live_blocks;

block *block_at(const void *address)
{
	size_t offset = (uintptr_t)address - (uintptr_t)heap;
	return offset < heap_used ? block_of_line[offset / ALIGNMENT] : nullptr;
}

location &locate(const void *address)
{
	size_t slot = (uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS);
	while (table[slot] && table[slot]->address != address)
		slot = (slot + 1) % (1 << TABLE_BITS);
	if (!table[slot]) {
		table[slot] = locations.add();
		table[slot]->address = address;
		table[slot]->within = block_at(address);
	}
	return *table[slot];
}

/* Returns NULL if the access is sound. */
const char *fault_of(location &place, bool writes)
{
	rl::thread_info_base &thread = *rl::ctx().threadx_;
	if (place.within && place.within->freed)
		return "use of freed memory";
	if (place.within && !place.within->uses.accesses::load(thread))
		return "data race with an allocation";
	if (!(writes ? place.plain.accesses::store(thread) : place.plain.accesses::load(thread)))
		return "data race";
	return nullptr;
}

} // namespace

void model_reset_locations()
{
	memset(table, 0, sizeof table);
	blocks.count = locations.count = atomics.count = 0;
	heap_used = live_blocks = 0;
}

void model_check_no_leak()
{
	model_expect(live_blocks == 0);
}

void model_access(const void *object, bool writes, const void *code)
{
	/* The library has a constructor, which comes before any run. */
	if (!rl::is_ctx() ||
	    (object >= __start_model_thread_locals && object < __stop_model_thread_locals))
		return;
	if (const char *fault = fault_of(locate(object), writes)) {
		model_trace(nullptr, writes ? "plain write by code" : "plain read by code", object,
			    (uintptr_t)code);
		model_fail(fault, nullptr, 0);
	}
}

model_atomic &model_atomic_at(const void *object, const model_site *site)
{
	location &place = locate(object);
	if (const char *fault = site ? fault_of(place, false) : nullptr)
		model_fail(fault, site->file, site->line);
	if (!place.atomic)
		place.atomic = atomics.add();
	return *place.atomic;
}

void *model_allocate(size_t size, int fill)
{
	model_expect(size > 0 && size <= HEAP_BYTES - heap_used);
	block *made = blocks.add();
	made->uses.init(*rl::ctx().threadx_);
	void *start = memset(heap + heap_used, fill, size);
	for (size_t end = heap_used + size; heap_used < end; heap_used += ALIGNMENT)
		block_of_line[heap_used / ALIGNMENT] = made;
	live_blocks++;
	return start;
}

void model_release(void *start)
{
	if (!start)
		return;
	block *ended = block_at(start);
	model_trace(nullptr, "free", start, 0);
	model_expect(ended && !ended->freed);
	if (!ended->uses.store(*rl::ctx().threadx_))
		model_fail("data race with freeing", nullptr, 0);
	ended->freed = true;
	live_blocks--;
}
