/* The printer's task: copies printouts to our own streams, or to files. */
#ifndef FLOW_WRITER_H
#define FLOW_WRITER_H

#include "flow/run/results.h"

/* A job's output, or some lines of it. */
struct printout {
	size_t job; /* NONE unless this is its last piece */
	struct spool streams[STREAMS];
	char *tags[STREAMS]; /* go before each line; or NULL */
	char *place;         /* among the results, which take the streams instead; or NULL */
	size_t sequence;     /* from 1 */
	bool continues;      /* an earlier piece of the job has been passed on */
	/* The printer's. */
	size_t memory;
	struct printout *next;
};

/* Whether there is nothing to write, neither of it nor of the job before it. */
bool printout_is_silent(const struct printout *printout);

struct writer {
	struct printout *current; /* the first that is not all written */
	struct problem problem;   /* "" while there is none */
	bool mid_line;            /* on a terminal */
	bool is_terminal[STREAMS];
	/* Private. */
	struct results *results;
	int fds[STREAMS], stream;
	bool is_file[STREAMS], tagged;
	uint64_t offset;
	struct spool block; /* in memory */
	size_t written;     /* of the block */
};

void writer_init(struct writer *writer, const int fds[STREAMS], struct results *results);
void writer_free(struct writer *writer);

/* Write until all is written, a reader falls behind, or there is a problem. */
void writer_write(struct writer *writer);

/* Where the next bytes go, and whether it would take some now. */
int writer_fd(const struct writer *writer);
bool writer_has_room(const struct writer *writer);

#endif
