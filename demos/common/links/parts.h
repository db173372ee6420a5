/* What the parts of the reader of links share. */
#ifndef COMMON_LINKS_PARTS_H
#define COMMON_LINKS_PARTS_H

#include "common/alloc.h"
#include "common/links.h"

#define SPACES_ADVICE "leave none empty, and put quotes around a name that holds a space"

/* Describe a problem on a line. Returns false. */
#define links_fail(links, line, ...) \
	problem_at((links)->problem, (links)->file->name, line, __VA_ARGS__)

/* The first rows of the table, which are studied before any is read. None is empty or a comment. */
struct head {
	struct links *links;
	struct table_row rows[TABLE_SAMPLE_ROWS];
	size_t last_lines[TABLE_SAMPLE_ROWS];       /* of each row */
	size_t blanks_above[TABLE_SAMPLE_ROWS + 1]; /* rows such as ",,", from the start */
	size_t count;
	size_t first;             /* of the rows that hold links; those above are names or titles */
	bool is_whole;            /* the table has no more rows */
	bool is_quoted;           /* it starts with a quote, as R writes it */
	struct table_row caption; /* the comment just above the first row, without its mark */
};

/* links.c: cells, whatever the form of the table. */

enum cell_kind {
	CELL_EMPTY,
	CELL_GAP, /* such as NA */
	CELL_NUMBER,
	CELL_TEXT
};

enum cell_kind cell_kind(const struct links *links, const struct table_row *row, size_t column);

/* The unit that ends a cell such as "30.5 ms", or "". Sets *length to that of the number. */
const char *cell_unit(const struct links *links, struct table_cell cell, size_t *length);

/* Set the link's value and unit, or its gap. *is_listed: --no-link has the cell. */
bool read_value(struct links *links, struct table_cell cell, struct link *link, bool *is_listed);

/* Whether a link of value 0 is one. `unsaid` holds without --zeros. Returns false to ask. */
bool judge_zero(struct links *links, const struct link *link, bool unsaid, bool *is_link);

bool read_node(struct links *links, const char *name, enum role end, size_t line, uint32_t *node);

/* Show the next row after *offset without taking it. Returns 1, 0 at the end, -1 on a problem. */
int peek_row(struct links *links, struct splitter *splitter, size_t *offset, size_t *line);

/* head.c */

bool head_take(struct head *head);
void head_free(struct head *head);

/* A row that stands for those of links: neither a title nor a footer. */
static inline const struct table_row *head_model(const struct head *head)
{
	return &head->rows[head->count * 3 / 4];
}

/* Whether a column, from row `first` on, or a row, from that column on, is 0, 1, 2 or 1, 2, 3. */
bool column_counts_up(const struct head *head, size_t first, int column);
bool row_counts_up(const struct table_row *row, size_t first);

/* Whether either of the row's first two cells comes again, as a name in a link below it. */
bool names_recur(const struct head *head, size_t row);

/* Whether the row is text that is no link. It may be a header yet. */
bool stands_apart(const struct head *head, size_t row);
bool is_title(const struct head *head, size_t row);

/* The columns from head->first on, under a header or NULL. The caller frees them. */
struct column *survey_columns(const struct head *head, const struct table_row *header,
			      size_t *count);

/* shape.c: whether the table is a matrix, and where its names are. These fill links->matrix. */

/* For one whose rows are named as its columns are. Returns false on a problem. */
bool find_named_matrix(struct head *head);
bool find_other_matrix(struct head *head);

/* matrix.c */

bool matrix_open(struct head *head);
bool matrix_read_row(struct links *links, const struct table_row *row);
bool matrix_finish(struct links *links);
void matrix_free(struct matrix *matrix);

/* header.c: what stands above the links of a list. These move head->first past it. */

/* For a header that names both ends, or the columns that were asked for. */
bool find_known_header(struct head *head);
bool find_other_header(struct head *head);
bool skip_counts(struct head *head);
bool refuse_adjacency_lists(const struct head *head);

/* list.c */

bool list_open(struct head *head);
bool list_read_row(struct links *links, const struct table_row *row);
void list_note_comment(struct links *links, struct span line, size_t number);
bool list_finish(struct links *links);

/* attributes.c: lists whose third cell is a Python dictionary. */

bool choose_dictionary_key(struct head *head);

enum {
	ATTRIBUTE_BYTES = 80
};

/* Copy the value of the list's attribute, or "". Returns false on a problem. */
bool find_attribute(struct links *links, const struct table_row *row, char value[ATTRIBUTE_BYTES]);

#endif
