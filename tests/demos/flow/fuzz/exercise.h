/* What the fuzzers and their replay do with arbitrary bytes. A broken promise aborts. */
#ifndef FLOW_FUZZ_EXERCISE_H
#define FLOW_FUZZ_EXERCISE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(promise) \
	((promise) ? (void)0 : (fprintf(stderr, "broken: %s\n", #promise), abort()))

/* Each returns how many jobs the bytes got as far as a result. */
typedef size_t exercise(const uint8_t *bytes, size_t size);

/* The bytes are a journal. */
exercise exercise_journal;

/* They are what an agent says, or is told. The guard must have started, with staging. */
exercise exercise_coordinator, exercise_agent;

#endif
