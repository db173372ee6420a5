/* Ways to lay the UIDs 1 to n round a ring. */
#ifndef ELECT_ORDERS_H
#define ELECT_ORDERS_H

#include <stdint.h>

enum order {
	ORDER_RANDOM,
	ORDER_ASCENDING,
	ORDER_DESCENDING,
	ORDER_RULER, /* great UIDs lie evenly apart, like the long marks on a ruler */
};

/* Indexed by enum order; ends with NULL. */
extern const char *const order_names[];

/* Any thread may call these. The caller frees the UIDs. */
uint64_t *uids_in_order(uint32_t n, enum order order, uint64_t seed);

/* The ruler whose long marks lie multiples of `spacing` apart; ORDER_RULER has a spacing of 3. */
uint64_t *uids_on_ruler(uint32_t n, uint32_t spacing);

/* The UIDs one greater than these ranks. */
uint64_t *uids_from_ranks(const uint32_t *ranks, uint32_t n);

#endif
