/*
 * The library and the workloads are compiled with -fsanitize=thread, but linked with these in place
 * of that sanitizer. So the machine sees each access, atomic or not, and each call.
 */
#include "caches.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses, misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define HOOK(result, name, parameters, ...) \
	result __tsan_##name parameters; \
	result __tsan_##name parameters { CHARGE_CALLER(); __VA_ARGS__; }

#define PLAIN_HOOKS(prefix, bytes) \
	HOOK(void, prefix##read##bytes, (void *at), cache_access(at, READ)) \
	HOOK(void, prefix##write##bytes, (void *at), cache_access(at, WRITE))

#define UPDATE_HOOK(bits, type, name, updated) \
	HOOK(type, atomic##bits##_##name, (type *at, type value, int order), \
	     cache_access(at, LOCKED_WRITE); type old = *at; *at = updated; return old)

#define COMPARE_HOOK(bits, type, strength) \
	HOOK(int, atomic##bits##_compare_exchange_##strength, \
	     (type *at, type *expected, type value, int order, int failure_order), \
	     cache_access(at, LOCKED_WRITE); \
	     if (*at != *expected) { *expected = *at; return false; } \
	     *at = value; return true)

#define ATOMIC_HOOKS(bits, type) \
	HOOK(type, atomic##bits##_load, (const type *at, int order), \
	     cache_access(at, ATOMIC_READ); return *at) \
	HOOK(void, atomic##bits##_store, (type *at, type value, int order), \
	     cache_access(at, order == __ATOMIC_SEQ_CST ? LOCKED_WRITE : ATOMIC_WRITE); \
	     *at = value) \
	UPDATE_HOOK(bits, type, exchange, value) \
	UPDATE_HOOK(bits, type, fetch_add, old + value) \
	UPDATE_HOOK(bits, type, fetch_sub, old - value) \
	UPDATE_HOOK(bits, type, fetch_and, old & value) \
	UPDATE_HOOK(bits, type, fetch_or, old | value) \
	UPDATE_HOOK(bits, type, fetch_xor, old ^ value) \
	COMPARE_HOOK(bits, type, strong) \
	COMPARE_HOOK(bits, type, weak) \
	HOOK(type, atomic##bits##_compare_exchange_val, \
	     (type *at, type expected, type value, int order, int failure_order), \
	     cache_access(at, LOCKED_WRITE); \
	     type old = *at; if (old == expected) *at = value; return old)

PLAIN_HOOKS(, 1)
PLAIN_HOOKS(, 2)
PLAIN_HOOKS(, 4)
PLAIN_HOOKS(, 8)
PLAIN_HOOKS(, 16)
PLAIN_HOOKS(unaligned_, 2)
PLAIN_HOOKS(unaligned_, 4)
PLAIN_HOOKS(unaligned_, 8)
PLAIN_HOOKS(unaligned_, 16)
HOOK(void, read_range, (void *at, size_t size), cache_access_range(at, size, READ))
HOOK(void, write_range, (void *at, size_t size), cache_access_range(at, size, WRITE))
ATOMIC_HOOKS(8, uint8_t)
ATOMIC_HOOKS(16, uint16_t)
ATOMIC_HOOKS(32, uint32_t)
ATOMIC_HOOKS(64, uint64_t)
HOOK(void, atomic_thread_fence, (int order), if (order == __ATOMIC_SEQ_CST) cache_fence())
HOOK(void, atomic_signal_fence, (int order), return)
HOOK(void, init, (void), return)
HOOK(void, func_entry, (void *caller),
     machine.self->callers[++machine.self->depth % CALLS_KEPT] = (code_address)(uintptr_t)caller)
HOOK(void, func_exit, (void), machine.self->depth--)
/* NOLINTEND(bugprone-macro-parentheses, misc-unused-parameters) */
/* clang-format on */
