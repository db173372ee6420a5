/*
 * Relacy's own atomic<T> and var<T> would change the layout of the library's structs. So the
 * checker keeps Relacy's record of each location in a table beside the memory, and uses the layer
 * below.
 */
#ifndef MODEL_RELACY_HPP
#define MODEL_RELACY_HPP

#include "engine.h"

#include <relacy/relacy.hpp>

/* Relacy redefines it for the code under test. */
#undef new

using model_thread = rl::thread_info<MODEL_THREADS>;

/* schedule.cpp */

/* NULL for one that has not started. */
model_thread *model_thread_numbered(unsigned number);

/* Notes that the site has run, after giving other threads their chance. */
void model_step_to(const model_site *site);

/* Returns false on a timeout. */
bool model_park(rl::waitset<MODEL_THREADS> &sleepers, bool timed);

/* locations.cpp */

struct model_atomic {
	rl::atomic_data_impl<MODEL_THREADS> record; /* also has those who sleep on the address */
	uint64_t values[rl::atomic_history_size];
	uint64_t stored_at[rl::atomic_history_size]; /* by the clock in atomics.cpp */
	bool locked;

	uint64_t &newest()
	{
		return values[record.current_index_ % rl::atomic_history_size];
	}
};

/* Checks the access against plain writes and against freeing, unless the site is NULL. */
model_atomic &model_atomic_at(const void *object, const model_site *site);

void model_reset_locations();
void model_check_no_leak();

#endif
