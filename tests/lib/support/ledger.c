#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

void *ledger_allocate(size_t size, size_t alignment, void *arg)
{
	struct ledger *ledger = arg;
	if (alignment > 128 || size % alignment != 0)
		abort();
	long call = ledger->calls++;
	if (call >= ledger->fail_from && call < ledger->fail_to) {
		ledger->refused++;
		return NULL;
	}
	long bytes = atomic_fetch_add(&ledger->bytes, (long)size) + (long)size;
	for (long peak = ledger->peak;
	     peak < bytes && !atomic_compare_exchange_weak(&ledger->peak, &peak, bytes);)
		continue;
	/* A host's allocator need not return zeroes. */
	return memset(aligned_alloc(alignment, size), 0xa5, size);
}

void ledger_release(void *block, size_t size, void *arg)
{
	struct ledger *ledger = arg;
	ledger->bytes -= (long)size;
	/* So that a use after this shows, even without a sanitizer. */
	explicit_bzero(block, size);
	free(block);
}
