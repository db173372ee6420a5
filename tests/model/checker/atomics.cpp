/*
 * Atomics, fences and locks. Relacy decides which of a location's recent stores a load sees. The
 * memory itself always holds the newest.
 */
#include "relacy.hpp"
#include "trace.h"

namespace
{

/* Counts the stores and fences of all runs. Their order here serves as that of seq_cst. */
uint64_t clock_now, fenced_at[MODEL_THREADS];

rl::thread_info_base &self()
{
	return *rl::ctx().threadx_;
}

uint64_t read_memory(const void *object, size_t size)
{
	uint64_t value = 0;
	memcpy(&value, object, size);
	return value;
}

/* A value that no atomic operation stored is a first one, which every thread can see. */
model_atomic &reach(const model_site *site, const void *object, size_t size)
{
	model_step_to(site);
	model_atomic &atomic = model_atomic_at(object, site);
	uint64_t value = read_memory(object, size);
	if (atomic.record.current_index_ == 0 || atomic.newest() != value) {
		unsigned index = self().atomic_init(&atomic.record);
		atomic.values[index] = value;
		/* Relacy leaves these unset, and then may never offer the value as a stale one. */
		for (rl::timestamp_t &seen : atomic.record.history_[index].first_seen_order_)
			seen = ~rl::timestamp_t(0);
	}
	return atomic;
}

void write_memory(model_atomic &atomic, void *object, size_t size, uint64_t value)
{
	memcpy(object, &value, size);
	atomic.newest() = read_memory(object, size);
	atomic.stored_at[atomic.record.current_index_ % rl::atomic_history_size] = ++clock_now;
}

/*
 * Relacy orders seq_cst fences with each other, and seq_cst accesses with each other, but not the
 * two kinds together. C11 also says that a load after a fence sees each seq_cst store before that
 * fence, and that a seq_cst load sees each store before an earlier fence. So mark those as seen.
 */
void hide_stores_older_than_fences(model_atomic &atomic, int order)
{
	unsigned thread = model_this_thread();
	for (size_t i = 0; i < rl::atomic_history_size; i++) {
		auto &store = atomic.record.history_[i];
		if (!store.busy_ || store.first_seen_order_[thread] <= self().own_acq_rel_order_)
			continue;
		if ((store.seq_cst_ && atomic.stored_at[i] < fenced_at[thread]) ||
		    (order == __ATOMIC_SEQ_CST &&
		     atomic.stored_at[i] < fenced_at[store.thread_id_]))
			store.first_seen_order_[thread] = self().own_acq_rel_order_;
	}
}

void record_modification(model_atomic &atomic, int order)
{
	bool unseen;
	if (order == __ATOMIC_RELAXED)
		self().atomic_rmw_relaxed(&atomic.record, unseen);
	else if (order == __ATOMIC_RELEASE)
		self().atomic_rmw_release(&atomic.record, unseen);
	else if (order == __ATOMIC_ACQ_REL)
		self().atomic_rmw_acq_rel(&atomic.record, unseen);
	else if (order == __ATOMIC_SEQ_CST)
		self().atomic_rmw_seq_cst(&atomic.record, unseen);
	else
		self().atomic_rmw_acquire(&atomic.record, unseen);
}

uint64_t changed(uint64_t value, model_change change, uint64_t operand)
{
	switch (change) {
	case MODEL_ADD:
		return value + operand;
	case MODEL_SUBTRACT:
		return value - operand;
	case MODEL_OR:
		return value | operand;
	case MODEL_AND:
		return value & operand;
	default:
		return operand;
	}
}

void fence_in(model_thread *thread)
{
	if (!thread)
		return;
	thread->atomic_thread_fence_seq_cst(rl::ctx().seq_cst_fence_order_);
	fenced_at[thread->index_] = ++clock_now;
}

const model_site lock_site = {"a lock", "", "lock", 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED, false};

} // namespace

uint64_t model_load(const model_site *site, const void *object, size_t size)
{
	model_atomic &atomic = reach(site, object, size);
	hide_stores_older_than_fences(atomic, site->order);
	unsigned index =
		site->order == __ATOMIC_RELAXED   ? self().atomic_load_relaxed(&atomic.record)
		: site->order == __ATOMIC_SEQ_CST ? self().atomic_load_seq_cst(&atomic.record)
						  : self().atomic_load_acquire(&atomic.record);
	uint64_t value = atomic.values[index];
	model_trace(site, value == atomic.newest() ? "load" : "STALE load", object, value);
	return value;
}

void model_store(const model_site *site, void *object, size_t size, uint64_t value)
{
	model_atomic &atomic = reach(site, object, size);
	if (site->order == __ATOMIC_RELAXED)
		self().atomic_store_relaxed(&atomic.record);
	else if (site->order == __ATOMIC_RELEASE)
		self().atomic_store_release(&atomic.record);
	else
		self().atomic_store_seq_cst(&atomic.record);
	write_memory(atomic, object, size, value);
	model_trace(site, "store", object, atomic.newest());
}

uint64_t model_modify(const model_site *site, void *object, size_t size, model_change change,
		      uint64_t operand)
{
	model_atomic &atomic = reach(site, object, size);
	uint64_t before = atomic.newest();
	record_modification(atomic, site->order);
	write_memory(atomic, object, size, changed(before, change, operand));
	model_trace(site, "change to", object, atomic.newest());
	return before;
}

bool model_compare_exchange(const model_site *site, void *object, size_t size, void *expected,
			    uint64_t desired, bool weak)
{
	model_atomic &atomic = reach(site, object, size);
	bool succeeds =
		atomic.newest() == read_memory(expected, size) && !(weak && model_choose(8) == 0);
	if (succeeds) {
		record_modification(atomic, site->order);
		write_memory(atomic, object, size, desired);
	} else {
		if (site->failure_order == __ATOMIC_RELAXED)
			self().atomic_load_relaxed_rmw(&atomic.record);
		else
			self().atomic_load_acquire_rmw(&atomic.record);
		memcpy(expected, object, size);
	}
	model_trace(site, succeeds ? "change to" : "fail to change", object, atomic.newest());
	return succeeds;
}

void model_fence(const model_site *site)
{
	model_step_to(site);
	model_thread *thread = model_thread_numbered(model_this_thread());
	if (site->order == __ATOMIC_SEQ_CST)
		fence_in(thread);
	else if (site->order == __ATOMIC_ACQ_REL)
		thread->atomic_thread_fence_acq_rel();
	else if (site->order == __ATOMIC_ACQUIRE)
		thread->atomic_thread_fence_acquire();
	else if (site->order == __ATOMIC_RELEASE)
		thread->atomic_thread_fence_release();
	model_trace(site, "fence", nullptr, 0);
}

/* As the kernel's: each other thread fences at a moment of its own, between two of the caller's. */
void model_fence_everywhere(const model_site *site)
{
	model_fence(site);
	for (unsigned other = 0; other < MODEL_THREADS && site->order == __ATOMIC_SEQ_CST;
	     other++) {
		model_step();
		fence_in(model_thread_numbered(other));
	}
	model_fence(site);
}

int model_lock(const void *lock)
{
	model_step();
	model_atomic &atomic = model_atomic_at(lock, &lock_site);
	while (atomic.locked)
		model_park(atomic.record.futex_ws_, false);
	atomic.locked = true;
	atomic.record.futex_sync_.acquire(&self());
	model_trace(nullptr, "lock", lock, 0);
	return 0;
}

int model_unlock(const void *lock)
{
	model_step();
	model_atomic &atomic = model_atomic_at(lock, &lock_site);
	model_expect(atomic.locked);
	atomic.locked = false;
	atomic.record.futex_sync_.release(&self());
	atomic.record.futex_ws_.unpark_all(rl::ctx(), RL_INFO);
	model_trace(nullptr, "unlock", lock, 0);
	return 0;
}

bool model_sleep(const void *address, bool timed)
{
	model_trace(nullptr, "sleep", address, timed);
	return model_park(model_atomic_at(address, nullptr).record.futex_ws_, timed);
}

void model_wake_all(const void *address)
{
	model_trace(nullptr, "wake", address, 0);
	model_atomic_at(address, nullptr).record.futex_ws_.unpark_all(rl::ctx(), RL_INFO);
}

void model_wake_one(const void *address)
{
	model_trace(nullptr, "wake one", address, 0);
	model_atomic_at(address, nullptr).record.futex_ws_.unpark_one(rl::ctx(), RL_INFO);
}
