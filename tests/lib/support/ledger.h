/* An allocator that keeps count, and can fail on purpose. */
#ifndef TESTS_LEDGER_H
#define TESTS_LEDGER_H

#include <stdatomic.h>
#include <stddef.h>

struct ledger {
	atomic_long calls, bytes, peak, refused;
	atomic_long fail_from, fail_to; /* calls in [from, to) fail */
};

void *ledger_allocate(size_t size, size_t alignment, void *arg);
void ledger_release(void *block, size_t size, void *arg);

/* As designated initialisers for wpool_options. */
#define WITH_LEDGER(ledger) \
	.allocate = ledger_allocate, .release = ledger_release, .allocator_arg = (ledger)

#endif
