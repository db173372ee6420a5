/* What the readers of the formats share. */
#ifndef COMMON_GRAPH_READER_H
#define COMMON_GRAPH_READER_H

#include "common/graph/arcs.h"
#include "common/graph/input.h"
#include "common/graph/read.h"

/* Some collections write it with one percent sign. */
#define MTX_MARKS "%%MatrixMarket|%MatrixMarket"

#define DIMACS_EDGE_PROBLEMS "edge|edges|col"

enum {
	LINES_TO_JUDGE = 8 /* for the format; enough to get past a table's title */
};

/* What the option `columns` asks for. */
struct column_choice {
	bool given, by_name;     /* by_name: not all are positions */
	char *names[ROLE_COUNT]; /* as given; NULL for a weight that was left out */
	int index[ROLE_COUNT];   /* from 0; -1 for what is no position */
};

/* How often something odd was met, for a remark. */
struct oddity {
	uint64_t count;
	size_t first_line;
};

static inline void oddity_note(struct oddity *oddity, uint64_t count, size_t line)
{
	if (!oddity->count)
		oddity->first_line = line;
	oddity->count += count;
}

/* What the comments of an edge list or a table say. */
struct comments {
	bool is_konect, two_sided, unweighted;
	struct vertex_names *words; /* with which they begin, as a vertex's name might */
	size_t *lines, capacity;    /* where each word was first seen */
};

struct reader {
	const struct graph_options *options;
	struct problem *problem;
	struct input input;
	struct span unread; /* what is left of the current window */
	size_t line;        /* how many lines have been taken */
	bool at_end;        /* all windows have been taken */
	enum graph_format format;
	struct column_choice columns;
	struct comments comments;
	struct listed_arc *batch; /* of reader_add_arc() */
	size_t batch_count;

	/* What a format's reader produces. It fills either `names` or `vertices`. */
	struct arc_list arcs;
	uint64_t listed;
	struct vertex_names *names;
	uint32_t vertices;
	bool symmetric; /* the file lists each pair of opposite arcs once */
	uint32_t zones;
	char *used_columns[ROLE_COUNT];
	char *remark;
	struct oddity unweighted; /* arcs that were given the weight 1, for want of one */
	struct oddity ragged;     /* rows that do not have the header's count of fields */
};

bool read_dimacs(struct reader *reader);
bool read_mtx(struct reader *reader);
bool read_metis(struct reader *reader);
bool read_edges(struct reader *reader);
bool read_csv(struct reader *reader);
bool read_tntp(struct reader *reader);
bool read_pajek(struct reader *reader);
bool read_graphml(struct reader *reader);

/* What the file is, such as "an xz archive; unpack it", if that cannot be read; else NULL. */
const char *foreign_format(const struct stream *stream, enum graph_format asked);
bool starts_as_xml(const struct stream *stream);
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

/* Show the line that starts *offset bytes into the unread text, and advance *offset past it. */
bool reader_look_ahead(struct reader *reader, size_t *offset, struct span *line);

/* Read a count in a header, and check it against the limit and, for vertices, the memory. */
bool reader_count(struct reader *reader, struct span field, const char *what, uint64_t limit,
		  uint64_t *count);
bool reader_declare_vertices(struct reader *reader, struct span field);

/* The file declares that each of its arcs is an edge. The option `directed` overrides that. */
void reader_declare_undirected(struct reader *reader);

/* How many arcs may be listed, given whether each stands for two. */
uint64_t reader_arc_limit(const struct reader *reader);

/* At the end: fail if fewer arcs were listed than a header declared. */
bool reader_check_arc_count(struct reader *reader, uint64_t declared);

/*
 * For a reader that takes one arc at a time. A NULL weight is a missing one. An edge is an arc in
 * each direction, unless the option `directed` is set. Returns false if there are too many.
 */
bool reader_add_arc(struct reader *reader, uint32_t tail, uint32_t head,
		    const struct decimal *weight, bool is_edge);
void reader_store_batch(struct reader *reader);

/* These describe the problem and return false if the text is not what they read. */
bool reader_vertex_id(struct reader *reader, struct span field, uint32_t *vertex);
bool reader_vertex_name(struct reader *reader, struct span name, uint32_t *vertex);
bool reader_weight(struct reader *reader, struct span field, struct decimal *weight);

/* Tell the user of a choice that may not be what the file means. */
void reader_remark(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Describe why a name was not taken. Returns false. */
bool reader_refuse_name(struct reader *reader);

/* Heed what KONECT and SNAP declare in the first comments. It takes no line. */
void comments_read_declarations(struct reader *reader);

/* Remember the first word of a skipped line; at the end, remark if it is a vertex's name. */
void comments_note(struct reader *reader, struct span word, size_t line);
void comments_remark(struct reader *reader);
void comments_free(struct comments *comments);

/* Whether the text is one of the names, in any letter case. */
bool column_is_called(struct span text, const char *names);

#endif
