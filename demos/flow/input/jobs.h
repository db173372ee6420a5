/* Lists of jobs, read from a table or from lines. Bad input fails the program, with its line. */
#ifndef FLOW_JOBS_H
#define FLOW_JOBS_H

#include <stdbool.h>

#include "flow/model/model.h"

enum {
	MAX_COMMAND_BYTES = 128 * 1024 - 1, /* Linux's limit on one argument */
	MAX_FILES = 10000                   /* inputs of one job, and outputs */
};

/* What a job is known by, from one run to the next. Parts that it lacks are empty. */
struct job_key {
	const char *id;
	const char *command; /* or the template */
	const char *item;    /* what takes the place of {} in the template */
	size_t number;       /* among the jobs that agree in all the rest, from 1 */
};

struct path_list {
	char **paths;
	size_t count;
};

struct job_text {
	struct job_key key;
	struct path_list files[DIRECTIONS]; /* inputs and outputs */
	size_t line;
};

struct job_list {
	const char *source; /* what messages call the file */
	bool templated;
	struct workload workload; /* a size that the file does not give is NAN */
	struct job_text *texts;
	struct job_text **by_key;
	/* Private. */
	size_t job_capacity, text_capacity;
	char **strings;
	size_t string_count, string_capacity;
};

enum table_use {
	TO_SIMULATE, /* needs `work`; absent sizes are 0 */
	TO_RUN       /* needs `command` */
};

/* "-" is standard input. The path and the template must outlive the list. */
struct job_list read_job_table(const char *path, enum table_use use);

/* One command, or with a template one item, up to each `terminator`. */
struct job_list read_job_lines(const char *path, char terminator, const char *template);

void job_list_free(struct job_list *list);

/* The row of the job with this key, or NONE. */
size_t job_list_find(const struct job_list *list, const struct job_key *key);

/* Keep only the jobs that are not marked. job_list_find() may no longer be called. */
void job_list_drop(struct job_list *list, const bool *marked);

/* What to call a job in a message: its id, else its item, else its command. May be empty. */
const char *job_name(const struct job_text *text);

/* For the readers: add a job, own a copy of some text, and finally number the jobs. */
void job_list_add(struct job_list *list, struct job job, struct job_text text);
char *job_list_keep(struct job_list *list, const char *text, size_t length);
void job_list_index(struct job_list *list);

#endif
