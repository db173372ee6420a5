/* What the processor can do beyond C11. */
#ifndef WP_OS_CPU_H
#define WP_OS_CPU_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define WP_CACHE_LINE 64

#define WP_HIDDEN __attribute__((visibility("hidden")))

#define wp_likely(condition) __builtin_expect(!!(condition), 1)
#define wp_unlikely(condition) __builtin_expect(!!(condition), 0)
#define wp_always_inline inline __attribute__((always_inline))
#define wp_container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* One step of a spin: frees the core's resources for its sibling thread. */
static inline void wp_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
	__builtin_ia32_pause();
#elif defined(__aarch64__)
	__asm__ volatile("isb");
#endif
}

/* A sequentially consistent fence. Clang would emit mfence, which costs several times as much. */
#if defined(__x86_64__) && !defined(WP_MODEL_CHECK)
#define wp_full_fence() __asm__ volatile("lock orl $0, -4(%%rsp)" ::: "memory", "cc")
#else
#define wp_full_fence() atomic_thread_fence(memory_order_seq_cst)
#endif

/* The same just after a read-modify-write, which on x86 is a full fence already. */
#if defined(__x86_64__) && !defined(WP_MODEL_CHECK)
#define wp_fence_after_change() atomic_signal_fence(memory_order_seq_cst)
#else
#define wp_fence_after_change() wp_full_fence()
#endif

/* The next pseudo-random number below `bound`. Only the high half of the state is random enough. */
static inline unsigned wp_random_below(uint64_t *state, unsigned bound)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return (unsigned)((*state >> 32) * bound >> 32);
}

/* Adds to a statistic that only this thread writes, without a locked instruction. */
static inline void wp_count(_Atomic uint64_t *counter, uint64_t amount)
{
	uint64_t before = atomic_load_explicit(counter, memory_order_relaxed);
	atomic_store_explicit(counter, before + amount, memory_order_relaxed);
}

static inline uint64_t wp_read_count(const _Atomic uint64_t *counter)
{
	return atomic_load_explicit(counter, memory_order_relaxed);
}

/* Raises a maximum that only this thread writes. */
static inline void wp_count_most(_Atomic uint64_t *most, uint64_t value)
{
	if (value > wp_read_count(most))
		atomic_store_explicit(most, value, memory_order_relaxed);
}

#endif
