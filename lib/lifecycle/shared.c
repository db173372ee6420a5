/* What there is one of in each copy of the library: the shared pool, and the version. */
#include "lifecycle/shared.h"

#include "os/sanitizer.h"

#include <pthread.h>
#include <workpool/pool.h>

static _Atomic(wpool *) shared_pool;
static pthread_mutex_t starting_shared_pool = PTHREAD_MUTEX_INITIALIZER;
static bool children_forget;

/* The thread that held the mutex, if any, did not survive the fork. */
static void forget_shared_pool(void)
{
	atomic_store_explicit(&shared_pool, NULL, memory_order_relaxed);
	starting_shared_pool = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

/* The priority puts it before the constructors of a host that is linked statically. */
__attribute__((constructor(101))) static void make_children_forget(void)
{
	children_forget = pthread_atfork(NULL, NULL, forget_shared_pool) == 0;
}

static wpool *start_shared_pool(void)
{
	pthread_mutex_lock(&starting_shared_pool);
	wpool *pool = atomic_load_explicit(&shared_pool, memory_order_relaxed);
	if (!pool && wpool_create(&pool, NULL) == 0) {
		wp_tsan_release(&shared_pool);
		/* Pairs with the acquire in wpool_shared(): it finds a whole pool. */
		atomic_store_explicit(&shared_pool, pool, memory_order_release);
	}
	pthread_mutex_unlock(&starting_shared_pool);
	return pool;
}

wpool *wpool_shared(void)
{
	/* Pairs with the release in start_shared_pool(). */
	wpool *pool = atomic_load_explicit(&shared_pool, memory_order_acquire);
	wp_tsan_acquire(&shared_pool);
	return pool || !children_forget ? pool : start_shared_pool();
}

bool wp_pool_is_shared(const wpool *pool)
{
	/* Relaxed: whoever holds that pool has seen it stored. */
	return pool == atomic_load_explicit(&shared_pool, memory_order_relaxed);
}

unsigned wpool_version(void)
{
	return WPOOL_VERSION;
}
