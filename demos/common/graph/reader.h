/* What the readers of the formats share. */
#ifndef COMMON_GRAPH_READER_H
#define COMMON_GRAPH_READER_H

#include "common/graph/arcs.h"
#include "common/graph/input.h"
#include "common/graph/read.h"

/* Some collections write it with one percent sign. */
#define MTX_MARKS "%%MatrixMarket|%MatrixMarket"

/* The parts of an arc, as columns of a file. */
enum role {
	ROLE_FROM,
	ROLE_TO,
	ROLE_WEIGHT,
	ROLE_COUNT
};

/* What the option `columns` asks for. */
struct column_choice {
	bool given, by_name;
	char *names[ROLE_COUNT]; /* if by_name; NULL for a weight that was left out */
	int index[ROLE_COUNT];   /* from 0; -1 for a weight that was left out */
};

struct reader {
	const struct graph_options *options;
	struct problem *problem;
	struct input input;
	struct span unread; /* what is left of the current window */
	size_t line;        /* how many lines have been taken */
	bool at_end;        /* all windows have been taken */
	struct column_choice columns;

	/* What a format's reader produces. It fills either `names` or `vertices`. */
	struct arc_list arcs;
	uint64_t listed;
	struct vertex_names *names;
	uint32_t vertices;
	bool symmetric; /* the file lists each pair of opposite arcs once */
	char *remark;
	uint64_t unweighted; /* arcs that were given the weight 1, for want of one */
	size_t first_unweighted_line;
};

bool read_dimacs(struct reader *reader);
bool read_mtx(struct reader *reader);
bool read_metis(struct reader *reader);
bool read_edges(struct reader *reader);
bool read_csv(struct reader *reader);

enum graph_format format_of_text(struct span text);

/* METIS has no mark of its own, so this tries its first line and some of the rest. */
bool looks_like_metis(struct span header, struct span rest);

/* Describe a problem on the line last taken. Returns false. */
#define reader_fail(reader, ...) \
	problem_at((reader)->problem, (reader)->input.name, (reader)->line, __VA_ARGS__)

/* Make `unread` not empty. Returns false at the end of the input. */
bool reader_refill(struct reader *reader);

/* Pass the lines that are blank or start with one of `comments`, and show the next, if any. */
bool reader_peek(struct reader *reader, const char *comments, struct span *line);

/* Pass the line that reader_peek() showed. */
void reader_take(struct reader *reader);

/* Read a count in a header, and check it against the limit and, for vertices, the memory. */
bool reader_count(struct reader *reader, struct span field, const char *what, uint64_t limit,
		  uint64_t *count);
bool reader_declare_vertices(struct reader *reader, struct span field);

/* How many arcs may be listed, given whether each stands for two. */
uint64_t reader_arc_limit(const struct reader *reader);

/* Tell the user of a choice that may not be what the file means. */
void reader_remark(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Count arcs that have no weight, of which the first is on that line. */
void reader_note_unweighted(struct reader *reader, uint64_t count, size_t line);

/* Describe why a name was not taken. Returns false. */
bool reader_refuse_name(struct reader *reader);

/* The usual names of each role's column, as in struct table_column. */
extern const char *const usual_column_names[ROLE_COUNT];

/* Whether the text is one of the names, in any letter case. */
bool column_is_called(struct span text, const char *names);

bool column_choice_parse(struct column_choice *choice, const char *text, struct problem *problem);
void column_choice_free(struct column_choice *choice);

#endif
