/* What the readers of the formats share. */
#ifndef COMMON_GRAPH_READER_H
#define COMMON_GRAPH_READER_H

#include "common/graph/arcs.h"
#include "common/graph/read.h"
#include "common/links.h"

/* Some collections write it with one percent sign. */
#define MTX_MARKS "%%MatrixMarket|%MatrixMarket"
#define DIMACS_EDGE_PROBLEMS "edge|edges|col"
#define PAJEK_OBJECTS "*Network|*Partition|*Vector|*Permutation|*Cluster"

/* Some whole lines, which one thread parses, and the arcs that it found in them. */
struct piece {
	struct span text;
	const char *rest; /* of the text, which was not parsed */
	uint32_t lines;   /* before that */
	uint32_t records; /* for a format that counts some of its lines */
	struct listed_arc *arcs;
	size_t count, capacity;
	char fault[256]; /* on the line after those counted, or "" */
};

struct reader {
	const struct graph_options *options;
	struct problem *problem;
	struct textfile file;
	enum graph_format format;
	struct piece *batch, own_batch; /* to which reader_add_arc() adds */

	/* What a format's reader produces. It fills either `names` or `vertices`. */
	struct arc_list arcs;
	uint64_t listed;
	struct vertex_names *names;
	char **labels; /* by vertex, as far as there are any */
	size_t label_capacity;
	uint32_t vertices;
	bool symmetric; /* the file lists each pair of opposite arcs once */
	uint32_t zones;
	struct column_choice choice; /* its remark serves every format */
	bool has_weights;
	size_t unweighted_line; /* the first whose arc has a blank weight, or 0 */
};

bool read_dimacs(struct reader *reader);
bool read_mtx(struct reader *reader);
bool read_metis(struct reader *reader);
bool read_table(struct reader *reader); /* edge lists and matrices too */
bool read_tntp(struct reader *reader);
bool read_pajek(struct reader *reader);
bool read_graphml(struct reader *reader);

/* By the first lines; GRAPH_DETECT for a table. Returns false for a format that is not read. */
bool detect_format(struct reader *reader);

/* METIS has no mark of its own, so this tries its first line and some of the rest. */
bool looks_like_metis(struct span header, struct span rest);

/* Describe a problem on the line last taken. Returns false. */
#define reader_fail(reader, ...) \
	problem_at((reader)->problem, (reader)->file.name, (reader)->file.line, __VA_ARGS__)

/* Take the next line that is not blank and starts with none of `comments`, without its indent. */
bool reader_line(struct reader *reader, const char *comments, struct span *line);

/* Read a count in a header, and check it against the limit and, for vertices, the memory. */
bool reader_count(struct reader *reader, struct span field, const char *what, uint64_t limit,
		  uint64_t *count);
bool reader_declare_vertices(struct reader *reader, struct span field);

/* The file declares that each of its arcs is an edge. The option `directed` overrides that. */
void reader_declare_undirected(struct reader *reader);

/* How many arcs may be listed, given whether each stands for two. */
uint64_t reader_arc_limit(const struct reader *reader);

/* Fail if fewer arcs were found than a header declared. */
bool reader_check_arc_count(struct reader *reader, uint64_t found, uint64_t declared);

/*
 * For a reader that takes one arc at a time. A NULL weight is 1. An edge is an arc in each
 * direction, unless the option `directed` is set. Returns false if there are too many.
 */
bool reader_add_arc(struct reader *reader, const uint32_t ends[2], const struct decimal *weight,
		    bool is_edge);
bool reader_store_batch(struct reader *reader);

/* The same for an arc on that line that should have a weight, and has `gap`: "" or such as NA. */
bool reader_add_gap(struct reader *reader, const uint32_t ends[2], const char *gap, size_t line,
		    bool is_edge);

/* Either of the two, by the weight as it is written. An infinite one is no arc. */
bool reader_add_written(struct reader *reader, const uint32_t ends[2], struct span weight,
			bool is_edge);

/* At the end: blanks are no weights at all, unless other arcs have them. */
bool reader_check_weights(struct reader *reader);

/* These describe the problem and return false if the text is not what they read. */
bool reader_vertex_id(struct reader *reader, struct span field, uint32_t *vertex);
bool reader_vertex_name(struct reader *reader, struct span name, uint32_t *vertex);

/* Labels become names if all are distinct; a vertex without one keeps its id. Else NULL. */
void reader_add_label(struct reader *reader, uint32_t vertex, struct span label);
struct vertex_names *reader_take_labels(struct reader *reader);

/* Say why `vertex`, which the names have just given, is not taken, if it is not. */
bool reader_check_name(struct reader *reader, uint32_t vertex, size_t line);

#endif
