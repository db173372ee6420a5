/* Which columns of a file, or attributes of its edges, hold the arcs. */
#ifndef COMMON_GRAPH_COLUMNS_H
#define COMMON_GRAPH_COLUMNS_H

#include "common/graph/rows.h"

struct column {
	const char *name; /* "" if it has none */
	unsigned numbers, words, blanks,
		timestamps; /* among the sample's cells; a timestamp is a number */
	bool counts_rows;   /* 0, 1, 2 or 1, 2, 3 and so on */
};

bool column_choice_parse(struct column_choice *choice, const char *text, struct problem *problem);
void column_choice_free(struct column_choice *choice);

/* Count a cell of the sample. */
void column_add_cell(struct column *column, struct table_cell cell);

/*
 * Set each role's index as the option `columns` asks or, without it, as names and contents suggest,
 * with a remark on any guess. The weight's is -1 if there is none. Returns false on a problem.
 */
bool choose_columns(struct reader *reader, const struct column *columns, size_t count, int *index);

/* The same for a format that has the ends apart, and may have the weight among `attributes`. */
bool choose_attribute(struct reader *reader, const struct column *attributes, size_t count,
		      const char **name);

/* Record the choice for the report. */
void note_used_columns(struct reader *reader, const struct column *columns, size_t count,
		       const int *index);

/* spellings.c: what columns are called. Letter case and punctuation do not count. */

/* How surely a name tells a column's role. */
enum likeness {
	UNLIKE,   /* it tells that the column is something else, such as an id or a date */
	UNKNOWN,  /* it tells nothing */
	POSSIBLE, /* "node1" for an end, "km" for a weight */
	CERTAIN,  /* "from_node_id", "length" */
};

bool same_column_name(const char *a, const char *b);
enum likeness weight_likeness(const char *name);
bool is_index_name(const char *name);

/* Whether the name suits a list of vertices: that of the given end, or one such as "node_id". */
bool is_vertex_list_name(const char *name, enum role end);

/* Unless the result is UNKNOWN, it sets the indices of the two ends. */
enum likeness find_ends(const struct column *columns, size_t count, int *index);

/* header.c: the layout of an edge list or a table. */

struct layout {
	int index[ROLE_COUNT];
	int width; /* the fields that a row is expected to have, or 0 for any number */
	bool has_header;
	int edge_column;        /* says whether the row is an edge, or -1 */
	const char *edge_words; /* with which it says so */
	const char *attribute;  /* the weight's key, if its column holds networkx's {...} */
};

/* Find the header, take the rows up to it, and choose the columns. Returns false on a problem. */
bool read_layout(struct rows *rows, struct layout *layout);

/* csv.c: read the remaining rows, one at a time. */
bool read_rows(struct rows *rows, const struct layout *layout);

/* networkx.c: edge lists whose third column is a Python dictionary. */

bool has_attributes(const struct rows *rows);
bool choose_networkx_attribute(struct rows *rows, struct layout *layout);

/* Sets *value to that of the key, or to NULLs. Returns false on a problem. */
bool find_attribute(struct reader *reader, const char *dictionary, const char *key,
		    struct span *value);

#endif
