#include "os/unwind.h"

/* The ABI's values of _UA_SEARCH_PHASE, _URC_END_OF_STACK and _URC_CONTINUE_UNWIND. */
enum {
	SEARCHING_FOR_HANDLER = 1,
	END_OF_STACK = 5,
	CONTINUE_UNWINDING = 8
};

__attribute__((used)) int wp_refuse_exceptions(int version, int actions)
{
	(void)version;
	return actions & SEARCHING_FOR_HANDLER ? END_OF_STACK : CONTINUE_UNWINDING;
}
