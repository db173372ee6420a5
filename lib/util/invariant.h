/* Checks of the library's own invariants. Only the tests' builds have them. */
#ifndef WP_UTIL_INVARIANT_H
#define WP_UTIL_INVARIANT_H

#ifdef WP_CHECK_INVARIANTS
#include <stdio.h>
#include <stdlib.h>

#define wp_assert(condition)                                                                      \
	((condition) ? (void)0                                                                    \
		     : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), \
			abort()))
#else
#define wp_assert(condition) ((void)(0 && (condition)))
#endif

#endif
