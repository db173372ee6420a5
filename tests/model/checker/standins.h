/*
 * Included before each source of the library and each scenario. It sends their atomics, locks and
 * system calls to the checker. An atomic operation that is missing here fails to link.
 */
#ifndef MODEL_STANDINS_H
#define MODEL_STANDINS_H

#include "engine.h"
#include "os/barrier.h"
#include "os/thread.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Each site enters a list, so that its order can be weakened without compiling again. */
#define MODEL_SITE(operation, order, failure_order)                                              \
	({                                                                                       \
		static struct model_site site_ = {__FILE__, __func__,      operation, __LINE__,  \
						  order,    failure_order, false};               \
		static struct model_site *entry_ __attribute__((used, section("model_sites"))) = \
			&site_;                                                                  \
		&site_;                                                                          \
	})

#define MODEL_VALUE(object, bits) ((__typeof__((void)0, *(object)))(bits))
#define MODEL_AT(operation, object, order) \
	MODEL_SITE(operation, order, __ATOMIC_RELAXED), (void *)(object), sizeof *(object)
#define MODEL_MODIFY(operation, change, object, operand, order)                              \
	({                                                                                   \
		MODEL_VALUE(object, model_modify(MODEL_AT(operation, object, order), change, \
						 (uint64_t)(operand)));                      \
	})

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler's own names */
#define __atomic_load_n(object, order) \
	MODEL_VALUE(object, model_load(MODEL_AT("load", object, order)))
#define __atomic_store_n(object, value, order) \
	model_store(MODEL_AT("store", object, order), (uint64_t)(value))
#define __atomic_compare_exchange_n(object, expected, desired, weak, order, failure_order)        \
	model_compare_exchange(MODEL_SITE("compare_exchange", order, failure_order),              \
			       (void *)(object), sizeof *(object), expected, (uint64_t)(desired), \
			       weak)
/* NOLINTEND(bugprone-reserved-identifier) */

#undef atomic_init
#undef atomic_load_explicit
#undef atomic_store_explicit
#undef atomic_exchange_explicit
#undef atomic_fetch_add_explicit
#undef atomic_fetch_sub_explicit
#undef atomic_fetch_or_explicit
#undef atomic_fetch_and_explicit
#undef atomic_compare_exchange_strong_explicit
#undef atomic_compare_exchange_weak_explicit
#undef atomic_thread_fence

#define atomic_init(object, value) (void)(*(__typeof__((void)0, *(object)) *)(object) = (value))
#define atomic_load_explicit __atomic_load_n
#define atomic_store_explicit __atomic_store_n
#define atomic_exchange_explicit(...) MODEL_MODIFY("exchange", MODEL_REPLACE, __VA_ARGS__)
#define atomic_fetch_add_explicit(...) MODEL_MODIFY("add", MODEL_ADD, __VA_ARGS__)
#define atomic_fetch_sub_explicit(...) MODEL_MODIFY("sub", MODEL_SUBTRACT, __VA_ARGS__)
#define atomic_fetch_or_explicit(...) MODEL_MODIFY("or", MODEL_OR, __VA_ARGS__)
#define atomic_fetch_and_explicit(...) MODEL_MODIFY("and", MODEL_AND, __VA_ARGS__)
#define atomic_compare_exchange_strong_explicit(object, expected, desired, order, failure_order) \
	__atomic_compare_exchange_n(object, expected, desired, false, order, failure_order)
#define atomic_compare_exchange_weak_explicit(object, expected, desired, order, failure_order) \
	__atomic_compare_exchange_n(object, expected, desired, true, order, failure_order)
#define atomic_thread_fence(order) model_fence(MODEL_SITE("fence", order, __ATOMIC_RELAXED))
#define wp_process_barrier() \
	model_process_barrier(MODEL_SITE("barrier", __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))

/* The model's threads share one real thread, so the checker swaps this section as it switches. */
#undef WP_THREAD_LOCAL
#define WP_THREAD_LOCAL __attribute__((section("model_thread_locals")))
#undef errno
#define errno model_errno
extern int model_errno;

#define pthread_mutex_lock model_lock
#define pthread_mutex_unlock model_unlock
#define pthread_join(thread, result) model_join((unsigned)(thread))
#define sched_yield model_step
#define madvise(start, size, advice) ((void)(start), (void)(size))
#define nanosleep(length, left) ((void)(length), model_dawdle())
#define clock_gettime(clock, time) model_read_clock(time)
#define syscall(number, word, operation, value, deadline, ...) \
	model_futex(word, operation, value, deadline)

/* It has atomics of its own, so it comes after their stand-ins. */
#include "os/cpu.h"
#define wp_relax() ((void)0)

bool model_process_barrier(const struct model_site *site);
void model_read_clock(struct timespec *time);
long model_futex(const void *word, int operation, uint32_t value, const struct timespec *deadline);

#endif
