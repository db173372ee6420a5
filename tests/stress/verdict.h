/* How a run fails: on a broken expectation or a hang it names the trial's seed, and aborts. */
#ifndef STRESS_VERDICT_H
#define STRESS_VERDICT_H

#include <stdint.h>

#define expect(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))

_Noreturn void fail_at(const char *file, int line, const char *condition);

/* Fails with both numbers, and with the printf() of what was counted. */
void expect_at_most(uint64_t count, uint64_t most, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Starts the watchdog, and has a crash or a sanitizer's abort name the seed too. */
void watch_trials(void);
void note_trial(uint64_t seed, unsigned size_bits);

/* Some work has started. A trial has only so much, so this cannot hide a hang. */
void note_progress(void);

/* calloc() that cannot fail. */
void *zeroed(uint64_t count, uint64_t size);

#endif
