/* Placeholders, such as {}, {2/} and {#}, and the values that a job gives them. */
#ifndef FLOW_PLACEHOLDER_H
#define FLOW_PLACEHOLDER_H

#include <stdbool.h>
#include <stddef.h>

/* A job's *fields* are its line, a value of each list, or the cells of its row. */
struct fields {
	size_t count; /* of the first job; 0 if there is none */
	char **names; /* from a header, or NULL. With names, all jobs have the same count */
	bool has_row; /* one more field follows: the whole row of a table, which {} stands for */
};

enum path_part {
	WHOLE,     /* {}   in/a.txt */
	BARE_PATH, /* {.}  in/a */
	FILE_NAME, /* {/}  a.txt */
	BARE_NAME, /* {/.} a */
	FOLDER,    /* {//} in */
	JOB_NUMBER,
	SLOT_NUMBER,
	STRAY /* braces that name nothing, but may have been meant to: see stray.c */
};

struct placeholder {
	size_t start, end; /* in the text */
	enum path_part part;
	long field; /* from 1, or back from -1; 0: all of them, as separate words */
	/* In a command. */
	char quote;       /* the kind that it stands in, or 0 */
	bool is_code;     /* its value may be parsed, so it must be plain */
	bool is_void;     /* escaped, or in a comment */
	bool is_target;   /* of a redirection */
	bool is_assigned; /* to a variable */
};

struct pattern {
	char *text;
	struct placeholder *marks;
	size_t count;
};

struct job_values {
	char *const *fields; /* ends with NULL */
	size_t number, slot; /* from 1 */
};

/* Unless it has no strays, the pattern must go through pattern_drop_strays() before it is used. */
struct pattern pattern_parse(const char *text, const struct fields *fields);
bool pattern_has(const struct pattern *pattern, enum path_part part);
void pattern_free(struct pattern *pattern);

/* The field, from 1, that has this name; or 0. Case is ignored, and a space or '-' matches '_'. */
size_t field_named(const struct fields *fields, const char *name, size_t length);

/* Released with words_free(). NULL if the job lacks the field. */
char **placeholder_values(const struct placeholder *mark, const struct job_values *job);

/* The caller frees it. */
char *pattern_fill(const struct pattern *pattern, const struct job_values *job);

/* stray.c. The second fails the program for a stray that is likely to be a mistake. */
bool is_stray(const char *text, const struct placeholder *mark);
void pattern_drop_strays(struct pattern *pattern, const struct fields *fields);

#endif
