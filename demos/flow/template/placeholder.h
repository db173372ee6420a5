/* Placeholders, such as {}, {2/} and {#}, and the values that a job gives them. */
#ifndef FLOW_PLACEHOLDER_H
#define FLOW_PLACEHOLDER_H

#include <stdbool.h>
#include <stddef.h>

/* Each job of a template has the same *fields*: its line, a value of each list, or a row's cells.
 */
struct fields {
	size_t count;
	char **names; /* a table's header, or NULL. A table's jobs have the whole row as a last
			 field */
};

enum path_part {
	WHOLE,     /* {}   in/a.txt */
	BARE_PATH, /* {.}  in/a */
	FILE_NAME, /* {/}  a.txt */
	BARE_NAME, /* {/.} a */
	FOLDER,    /* {//} in */
	JOB_NUMBER,
	SLOT_NUMBER
};

struct placeholder {
	size_t start, end; /* in the text */
	enum path_part part;
	size_t first_field, end_field; /* {} stands for a value of each list, as separate words */
	/* In a command. */
	char quote;   /* the kind that it stands in, or 0 */
	bool is_code; /* its value may be parsed, so it must be a plain word */
	bool is_void; /* escaped, or in a comment */
};

struct pattern {
	char *text;
	struct placeholder *marks;
	size_t count;
};

struct job_values {
	char *const *fields;
	size_t number, slot; /* from 1 */
};

/* Braces that name none of the fields stay text. */
struct pattern pattern_parse(const char *text, const struct fields *fields);
void pattern_free(struct pattern *pattern);

/* The caller frees these two. */
char *placeholder_value(const struct placeholder *mark, size_t field, const struct job_values *job);
char *pattern_fill(const struct pattern *pattern, const struct job_values *job);

#endif
