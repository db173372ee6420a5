/* Reads the lines after a header on the pool. */
#ifndef COMMON_GRAPH_BODY_H
#define COMMON_GRAPH_BODY_H

#include "common/graph/reader.h"
#include "common/graph/scan.h"

struct body {
	void *format; /* the state of the format's reader */

	/* Fill a piece, through scan_lines(). Runs for several pieces at once. */
	void (*parse)(const void *format, struct piece *piece);

	/*
	 * Finish what depends on earlier lines, for one piece after another in the file's order,
	 * with reader->file.line just before the piece. May be NULL. Returns false on a problem.
	 */
	bool (*merge)(struct reader *reader, void *format, struct piece *piece);

	uint64_t least_arcs, most_arcs; /* from the header, if `declared` */
	bool declared;
};

/* Read the rest of the input into reader->arcs. Returns false on a problem. */
bool read_body(struct reader *reader, const struct body *body);

#endif
