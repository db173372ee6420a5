/* The fuzzers' checks, on their seeds and on simple damage to each byte. */
#include <stdio.h>

#include "fixtures.h"
#include "flow/system/guard.h"
#include "fuzz/exercise.h"

FLOW_SUITE(replay);

static void replay(exercise *check, const char *seed, size_t results)
{
	static const uint8_t flips[] = {1, 0x80};
	uint8_t bytes[1024];
	FILE *file = fopen(seed, "re");

	cr_assert_not_null(file);

	size_t size = fread(bytes, 1, sizeof(bytes), file);

	fclose(file);
	guard_start(true, -1);
	cr_assert_eq(check(bytes, size), results);
	for (size_t i = 0; i < size; i++) {
		check(bytes, i);
		for (size_t k = 0; k < sizeof(flips); k++) {
			bytes[i] ^= flips[k];
			check(bytes, size);
			bytes[i] ^= flips[k];
		}
	}
	guard_stop();
	assert_no_debris();
}

Test(replay, journal)
{
	replay(exercise_journal, SOURCES "/fuzz/seeds/journal/whole", 8);
}

Test(replay, coordinator)
{
	replay(exercise_coordinator, SOURCES "/fuzz/seeds/coordinator/three-results", 3);
}

Test(replay, agent)
{
	replay(exercise_agent, SOURCES "/fuzz/seeds/agent/three-orders", 2);
}
