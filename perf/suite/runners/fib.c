#include "fib.h"

uint64_t fib_plain(unsigned n)
{
	return n < 2 ? n : fib_plain(n - 1) + fib_plain(n - 2);
}

__attribute__((noinline)) uint64_t fib_real_calls(unsigned n)
{
	if (n < 2)
		return n;
	uint64_t a = fib_real_calls(n - 1), b = fib_real_calls(n - 2);
	/* Without this, the second call becomes a loop. */
	__asm__ volatile("" : "+r"(b));
	return a + b;
}

/* The headers of the last release, which `perf/run --against` measures, lack it. */
#ifndef WPOOL_RECURSIVE
#define WPOOL_RECURSIVE inline
#endif

static WPOOL_RECURSIVE uintptr_t split(wpool_cursor *at, uintptr_t n);

static inline uintptr_t fib(wpool_cursor *at, uintptr_t n)
{
	return n < 2 ? n : split(at, n);
}

static uintptr_t split(wpool_cursor *at, uintptr_t n)
{
	uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);
	if (!wpool_join(at, &a))
		a = fib(at, n - 1);
	return a + b;
}

uintptr_t fib_forked(wpool_cursor *at, uintptr_t n)
{
	return fib(at, n);
}
