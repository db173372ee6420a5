/* What the tests of real runs share. */
#ifndef FLOW_FIXTURES_H
#define FLOW_FIXTURES_H

#include <criterion/criterion.h>

#include "support/run.h"

#define FLOW(...) RUN(PROGRAM, __VA_ARGS__)
#define FLOW_START(...) run_start(ARGV(PROGRAM, __VA_ARGS__), (struct run_options){0})

/* All suites have one timeout: Criterion 2.4 leaks where unequal ones overlap. */
#define FLOW_SUITE(name) TestSuite(name, .init = flow_enter, .fini = scratch_leave, .timeout = 90)

/*
 * Enter a scratch folder, which jobs anywhere know as $HERE. TMPDIR is its folder "tmp". The
 * stand-in launcher "sh launch NAME" starts the real agent with $NODE set; it adds a line to
 * "logins", and leaves the agent's process id in NAME.pid.
 */
void flow_enter(void);

/* A platform's node behind that launcher, and a whole platform of two, a and b. */
#define NODE(name, members) \
	"{\"name\": \"" name "\", \"launcher\": [\"sh\", \"launch\", \"" name "\"]" members "}"
#define PLATFORM(nodes) "{\"nodes\": [" nodes "]}"
#define TWO_NODES PLATFORM(NODE("a", "") ", " NODE("b", ""))

/* Shell text that waits for a file in $HERE, and gives up if the test has ended. */
#define AWAIT(name) "while ! test -e $HERE/" name " && test -d $HERE; do sleep 0.02; done"

/* A file of the numbers from 1, one a line. */
void write_numbers(const char *path, size_t count);

size_t count_in(const char *text, const char *words);

/* 0 if there is no such file. */
size_t count_lines(const char *path);
void await_lines(const char *path, size_t count);

/* The file holds process ids, one a line. A zombie is not alive. */
pid_t first_pid(const char *path);
void await_deaths(const char *path);
void await_stop(const char *path); /* of the first */

/* For this test, and all that it starts. */
void keep_to_one_cpu(void);

void assert_status(struct run run, int status);

/* No scratch folder is left in TMPDIR, nor a hidden one here. */
void assert_no_debris(void);

#endif
