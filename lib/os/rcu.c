#include "os/rcu.h"

#include "os/cancel.h"
#include "os/process.h"
#include "os/sanitizer.h"

/* Without _LGPL_SOURCE, so that none of liburcu's code is compiled into this library. */
#include <urcu/static/urcu-common.h>
#include <urcu/urcu-mb.h>

/* Registering twice aborts, so we must see whether the host has registered this thread. */
extern DECLARE_URCU_TLS(struct urcu_reader, urcu_mb_reader);

/* ThreadSanitizer cannot see inside liburcu, even where this library is instrumented. */
static char readers_token;

/* Set on each thread that we registered, so that it unregisters when it ends. */
static pthread_key_t registered_key;
static bool has_key;

static void unregister(void *unused)
{
	(void)unused;
	if (wp_rcu_usable() && URCU_TLS(urcu_mb_reader).registered)
		urcu_mb_unregister_thread();
}

/* The priority puts it before the constructors of a host that is linked statically. */
__attribute__((constructor(101))) static void make_key(void)
{
	has_key = pthread_key_create(&registered_key, unregister) == 0;
}

bool wp_rcu_usable(void)
{
	return has_key && wp_process_generation == 0 && !wp_thread_is_worker();
}

bool wp_rcu_read_lock(void)
{
	if (wp_unlikely(!URCU_TLS(urcu_mb_reader).registered)) {
		if (pthread_setspecific(registered_key, &readers_token) != 0)
			return false;
		urcu_mb_register_thread();
	}
	urcu_mb_read_lock();
	return true;
}

void wp_rcu_read_unlock(void)
{
	if (wp_under_tsan())
		__tsan_release(&readers_token);
	urcu_mb_read_unlock();
}

bool wp_rcu_synchronize(void)
{
	/* Inside a read section of the host's, the thread would wait for itself. */
	if (!wp_rcu_usable() || urcu_mb_read_ongoing())
		return false;
	int cancel_state = wp_cancel_defer();
	urcu_mb_synchronize_rcu();
	wp_cancel_restore(cancel_state);
	if (wp_under_tsan())
		__tsan_acquire(&readers_token);
	return true;
}
