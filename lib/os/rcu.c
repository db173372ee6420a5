#include "os/rcu.h"

#include "os/cancel.h"
#include "os/process.h"
#include "os/sanitizer.h"

/* Without _LGPL_SOURCE, so that none of liburcu's code is compiled into this library. */
#include <urcu/urcu-bp.h>

/* ThreadSanitizer cannot see inside liburcu, even where this library is instrumented. */
static char readers_token;

bool wp_rcu_usable(void)
{
	return wp_process_generation == 0;
}

void wp_rcu_register(void)
{
	if (wp_rcu_usable())
		urcu_bp_register_thread();
}

void wp_rcu_read_lock(void)
{
	if (wp_rcu_usable())
		urcu_bp_read_lock();
}

void wp_rcu_read_unlock(void)
{
	if (wp_under_tsan())
		__tsan_release(&readers_token);
	if (wp_rcu_usable())
		urcu_bp_read_unlock();
}

bool wp_rcu_synchronize(void)
{
	if (!wp_rcu_usable())
		return false;
	int cancel_state = wp_cancel_defer();
	urcu_bp_synchronize_rcu();
	wp_cancel_restore(cancel_state);
	if (wp_under_tsan())
		__tsan_acquire(&readers_token);
	return true;
}
