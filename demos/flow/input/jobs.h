/* Lists of jobs: from a table, from lines, or from lists of values. */
#ifndef FLOW_JOBS_H
#define FLOW_JOBS_H

#include <stdbool.h>

#include "common/table.h"
#include "flow/model/model.h"
#include "flow/template/template.h"

enum {
	MAX_COMMAND_BYTES = 128 * 1024 - 1, /* Linux's limit on one argument */
	MAX_FILES = 10000                   /* inputs of one job, and outputs */
};

/* What a job is known by, from one run to the next. Parts that it lacks are empty. */
struct job_key {
	const char *id;
	const char *command; /* or the template */
	const char *item;    /* the values that fill the template */
	size_t number;       /* among the jobs that agree in all the rest, from 1 */
};

struct path_list {
	char **paths; /* ends with NULL, or is NULL */
	size_t count;
};

/* It owns its strings, but for a template and for those that are empty. */
struct job_text {
	struct job_key key;
	char **fields;                      /* NULL without a template */
	struct path_list files[DIRECTIONS]; /* inputs and outputs */
	size_t line, sequence;              /* {#}; a run gives this, and the key's number */
};

/* What makes a job of each item. */
struct job_form {
	const char *text, *shell;           /* the template, and --shell or NULL */
	struct path_list paths[DIRECTIONS]; /* with placeholders */
	const char *colsep;                 /* or NULL */
	bool header;                        /* the first item names the fields */
	/* Set by job_form_compile(), which the readers call. */
	struct fields fields;
	struct command_template command;
	struct pattern *files[DIRECTIONS];
	size_t least_fields; /* that the placeholders need */
	bool uses_number;    /* {#} */
};

struct job_list {
	const char *source;       /* what messages call the file */
	struct job_form *form;    /* NULL: each job has a command of its own */
	const char *shell;        /* for such commands, or NULL */
	struct workload workload; /* a size that the file does not give is NAN */
	struct job_text *texts;
	size_t job_capacity, text_capacity;
};

enum table_use {
	TO_SIMULATE, /* needs `work`; absent sizes are 0 */
	TO_RUN       /* needs `command` */
};

/*
 * The readers. "-" is standard input. The path and the form must outlive the list. Bad input fails
 * the program, with its line.
 */
struct job_list read_job_table(const char *path, enum table_use use);

/* One item a row, whose fields are named by the header. */
struct job_list read_item_table(const char *path, struct job_form *form);

/* One command, or with a form one item, on each line. */
struct job_list read_job_lines(const char *path, bool nul_ends_lines, struct job_form *form);

/* Each combination of "::: VALUE..." and ":::: FILE..." lists, the last changing fastest. */
struct job_list read_job_product(char *const *words, bool nul_ends_lines, struct job_form *form);

bool is_list_mark(const char *word);

/* Whether a name ends in .csv or .tsv, and the separator that such a name stands for. */
bool is_table_name(const char *path);
char separator_of(const char *path);

void job_list_free(struct job_list *list);

/* For the readers. An item takes its fields over, and its work is NAN if it is not known. */
static const double MAX_AMOUNT = 1e18;

void job_list_add(struct job_list *list, struct job job, struct job_text text);
void job_list_add_item(struct job_list *list, char **fields, size_t line, double work);

/* A job whose work is NAN is taken to be an average one. */
void job_list_fill_in_work(struct job_list *list);

/* Returns false at the end, and fails the program on a problem. */
bool next_table_row(struct table *table, struct table_row *row);

/* job_text.c */

/* Takes the fields' names over. job_list_free() releases what this makes. */
void job_form_compile(struct job_form *form, struct fields fields);
void job_form_free(struct job_form *form);

/* Takes the fields over. Without a form, the only one is a command. */
struct job_text job_text_make(const struct job_form *form, char **fields, size_t line);
void job_text_free(struct job_text *text);

/* Fill in the paths of a job that has its sequence number. */
void job_text_name_files(const struct job_form *form, struct job_text *text);

/* A copy for a key to own. */
const char *job_key_string(const char *text);

/* What to call a job in a message: its id, else its item, else its command. May be empty. */
const char *job_name(const struct job_text *text);

/* What to execute on a slot, counted from 0. Released with words_free(). */
char **job_arguments(const struct job_list *list, size_t job, size_t slot);

#endif
