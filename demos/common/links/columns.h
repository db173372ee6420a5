/* Which columns of a list, or attributes of a graph's edges, hold the links. */
#ifndef COMMON_LINKS_COLUMNS_H
#define COMMON_LINKS_COLUMNS_H

#include "common/links/words.h"

/* What the first rows show of a column. */
struct column {
	const char *name;                    /* "" if it has none */
	unsigned numbers, timestamps, words; /* a timestamp is a number too */
	unsigned recurring;                  /* cells that the next column has too */
	bool counts_rows;                    /* 0, 1, 2 or 1, 2, 3 and so on */
	bool is_spacer;                      /* nothing but blanks or arrows, under no name */
	int unit;                            /* as links_client's rate_unit() */
};

struct column_choice {
	/* Set by the caller. */
	const char *asked; /* the value of --columns, or NULL */
	enum measure measure;
	const char *file;
	size_t line;
	struct problem *problem;

	int index[ROLE_COUNT];    /* the value's is -1 if there is none */
	char *labels[ROLE_COUNT]; /* as the flag would say them */
	char *remark;
};

/* Follow the flag, or else names and contents. Returns false if they leave doubt. */
bool choose_columns(struct column_choice *choice, const struct column *columns, size_t count);

/* The same where the ends are fixed. *name is that of the value's attribute, or NULL. */
bool choose_attribute(struct column_choice *choice, const struct column *attributes, size_t count,
		      const char **name);

void column_choice_free(struct column_choice *choice);

/* The column at that position from 1, or of that name; or -1. */
int find_column(const struct column *columns, size_t count, const char *name);

#endif
