/*
 * The one reader that turns a table into links: a matrix, or a list with a row for each link.
 * docs/commands.md has the rules. It judges the table by its first rows. Where two readings are
 * both likely, the problem shows both, with the flag for each.
 *
 * One thread at a time may use it. Bad input never exits: a call returns false, and the problem
 * says why.
 */
#ifndef COMMON_LINKS_H
#define COMMON_LINKS_H

#include "common/links/columns.h"
#include "common/textfile.h"

#define LEFT_OUT UINT32_MAX

struct link {
	uint32_t ends[2];
	bool both_ways;
	const char *gap;      /* the cell, if the value is missing: "" or such as "NA"; else NULL */
	struct decimal value; /* 1 in a list that has no values */
	const char *unit;     /* from the cell or the column "unit"; "" if none */
	size_t line;
	int column;
};

/* Whoever the links are for. A callback that returns false has described a problem. */
struct links_client {
	enum measure measure; /* without names, a graph's nodes count from 1, and others from 0 */
	void *context;

	/* Number a node, from 0 up, by its name in UTF-8. Nothing is read of one that is LEFT_OUT.
	 */
	bool (*node)(void *context, const char *name, enum role end, size_t line, uint32_t *node);
	bool (*link)(void *context, const struct link *link);

	/* NULL if values have no units. The second is 1 for a label or a unit of the measure. */
	bool (*is_unit)(const char *word);
	int (*rate_unit)(enum measure measure, const char *text); /* -1 for another; else 0 */
};

struct matrix {
	bool has_top, has_side, has_corner; /* where its names are */
	bool names_match;                   /* a row is known by its name, not by its place */
	bool blank_rows_count;              /* a row such as ",," is a node that no link leaves */
	bool has_notes;                     /* right of its values */
	int slope;                          /* in a typed triangle, by which each row is longer */
	size_t size, rows;
	struct matrix_cells *cells; /* while it is read */
};

struct list {
	struct table_row header; /* no cells if there is none */
	bool has_row_names;      /* which R writes without a cell in the header */
	size_t width;
	int unit_column, direction_column; /* or -1 */
	const struct direction_words *direction;
	int where_columns[MAX_WHERE];
	bool has_header;             /* as a row, and not in a comment */
	bool has_dictionaries;       /* the third cell is networkx's {...} */
	const char *attribute;       /* the value's key in that, or NULL */
	uint64_t declared_rows;      /* by a line of counts, or by the caller */
	size_t counts_line;          /* of that, if it might be a link instead; else 0 */
	size_t comment_line;         /* the first that reads as a link, or 0 */
	bool has_marked_name, found; /* one starts as a comment does; a row meets --where */
};

struct links {
	/* Set by the caller, who zeroes the rest. */
	struct textfile *file;
	struct links_options options;
	struct links_client client;
	struct problem *problem;

	/* Once it is open. */
	struct dialect dialect;
	struct column_choice choice; /* of a list; its remark may be about a matrix too */
	bool is_matrix, has_names;
	bool is_plain; /* a row of list.width plain cells is a link, with no more to it than that */
	char *heading; /* of the values: the column's name, or the corner of a matrix */
	size_t heading_line;
	char *titles; /* the lines above it */

	/* Once it is read. */
	uint64_t rows;       /* of a list */
	bool is_triangle;    /* a matrix has links on one side of its diagonal only */
	uint32_t *row_nodes; /* of a matrix, in the order of its rows */
	size_t row_node_count;

	struct splitter splitter;
	struct matrix matrix;
	struct list list;
};

/* Judge the table, and take the lines above its first link. Close it even if this fails. */
bool links_open(struct links *links);
void links_close(struct links *links);

/* Read the rest of the file, and finish. */
bool links_read(struct links *links);

/* Instead of that, for a caller that takes the lines itself. */
bool links_feed(struct links *links, struct span line, size_t number);
bool links_finish(struct links *links);

#endif
