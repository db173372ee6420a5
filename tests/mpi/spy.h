/* Stands between the library and MPI, through the profiling interface, to count and to delay. */
#ifndef TESTS_MPI_SPY_H
#define TESTS_MPI_SPY_H

#include <stdint.h>

enum {
	MOST_RANKS = 8
};

struct spy {
	/* Set by a test. */
	uint64_t seed;         /* of the delays */
	unsigned delay_one_in; /* 0: no send, receive or reduction is delayed */
	int failing_send;      /* the number of the send that fails, from 1 */

	int pending;       /* requests */
	int communicators; /* duplicated and not freed */
	int sent, received;
	int sent_to[MOST_RANKS];
	int asks, first_asked[MOST_RANKS];
};

extern struct spy spy;

#endif
