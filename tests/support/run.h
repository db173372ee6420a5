/* Running a built program as a user would. Anything that goes wrong here fails the test. */
#ifndef SUPPORT_RUN_H
#define SUPPORT_RUN_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/*
 * Make an empty folder the current directory; remove it, and free all that the calls below have
 * returned. Each test is a process of its own, so a suite names these as its .init and .fini.
 */
void scratch_enter(void);
void scratch_leave(void);

void write_file(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t size);
const char *read_file(const char *path);
bool file_exists(const char *path);
size_t count_files(const char *folder); /* hidden ones too */

struct run_options {
	const char *input;       /* standard input; NULL: empty */
	const char *output_path; /* where standard output goes, such as /dev/full; NULL: captured */
	double timeout;          /* seconds until it is killed and the test fails; 0: 60 */
};

struct run {
	pid_t pid;
	int status; /* the exit status, or 128 plus the signal */
	const char *out, *err;
	size_t out_size;
	double cpu_seconds;
	long peak_kilobytes;
	/* Private. */
	int out_fd, err_fd;
	double deadline;
};

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

/* RUN(PROGRAM, "plan", "m.csv"). The program is a path, or is looked for in PATH. */
#define RUN(...) run_program(ARGV(__VA_ARGS__), (struct run_options){0})
struct run run_program(const char *const *argv, struct run_options options);

/* The two halves of run_program(), for a test that acts in between. It leads a process group. */
struct run run_start(const char *const *argv, struct run_options options);
void run_wait(struct run *run);

/* Assert the status, and that standard output is one JSON object. */
json_t *run_json(struct run run, int status);

/* Assert status 2, and one line on standard error that holds `words`. */
void assert_refused(struct run run, const char *words);

void assert_contains(const char *text, const char *words);

/* Assert that the file is well-formed XML with an svg root, and return its text. */
const char *read_svg(const char *path);

/* Members of an object, asserted to be there and of that type. */
double number_at(const json_t *object, const char *key);
const char *string_at(const json_t *object, const char *key);

#endif
