#include "verdict.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	SECONDS_TO_A_HANG = 100
};

static _Atomic unsigned seconds_without_progress;
static char last_words[96];
static size_t last_words_length;

void fail_at(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
	abort();
}

void expect_at_most(uint64_t count, uint64_t most, const char *format, ...)
{
	if (count <= most)
		return;
	va_list args;
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fprintf(stderr, ": %" PRIu64 ", expected at most %" PRIu64 "\n", count, most);
	abort();
}

void note_progress(void)
{
	/* Read first, so that the threads do not fight over its cache line. */
	if (atomic_load_explicit(&seconds_without_progress, memory_order_relaxed) > 0)
		atomic_store_explicit(&seconds_without_progress, 0, memory_order_relaxed);
}

void note_trial(uint64_t seed, unsigned size_bits)
{
	note_progress();
	last_words_length = (size_t)snprintf(
		last_words, sizeof last_words,
		"repeat this trial with --seed %" PRIu64 " --size %u --repeat\n", seed, size_bits);
}

static void say_last_words(int signal_number)
{
	(void)!write(STDERR_FILENO, last_words, last_words_length);
	raise(signal_number);
}

/* It counts its own naps, so time for which the process was stopped is no hang. */
static void *watch(void *unused)
{
	for (;;) {
		sleep(1);
		unsigned seconds = atomic_fetch_add_explicit(&seconds_without_progress, 1,
							     memory_order_relaxed);
		expect(seconds < SECONDS_TO_A_HANG);
	}
	return unused;
}

void watch_trials(void)
{
	struct sigaction action = {.sa_handler = say_last_words, .sa_flags = SA_RESETHAND};
	sigaction(SIGABRT, &action, NULL);
	/* A sanitizer has its own handler, which reports and then aborts. */
	struct sigaction before;
	sigaction(SIGSEGV, NULL, &before);
	if (before.sa_handler == SIG_DFL)
		sigaction(SIGSEGV, &action, NULL);

	pthread_t watchdog;
	expect(pthread_create(&watchdog, NULL, watch, NULL) == 0);
	pthread_detach(watchdog);
}

void *zeroed(uint64_t count, uint64_t size)
{
	void *block = calloc(count, size);
	expect(block);
	return block;
}
