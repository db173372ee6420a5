/* fib stands in files of its own, as it is compiled by gcc and by clang. */
#ifndef PERF_FIB_H
#define PERF_FIB_H

#include <stdint.h>
#include <workpool/workpool.h>

uint64_t fib_plain(unsigned n);      /* the compiler may turn calls into loops */
uint64_t fib_real_calls(unsigned n); /* it may not */
uintptr_t fib_forked(wpool_cursor *at, uintptr_t n);

#endif
