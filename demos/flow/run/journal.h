/* The journal: which jobs have ended, and how. docs/flow-formats.md fixes its format for good. */
#ifndef FLOW_JOURNAL_H
#define FLOW_JOURNAL_H

#include <stdio.h>

#include "flow/input/jobs.h"
#include "flow/system/spool.h"
#include "flow/system/tasks.h"

#define JOURNAL_HEADER_PREFIX "wpool-flow journal "
#define JOURNAL_HEADER JOURNAL_HEADER_PREFIX "1"
#define JOURNAL_OK "ok"

struct journal_record {
	const char *result; /* JOURNAL_OK, or "failed: " and the reason */
	double seconds;
	const char *node;
	struct job_key key;
};

/* The record's line, with its newline. The caller frees it. */
char *journal_format(const struct journal_record *record);

struct journal_survey {
	enum {
		JOURNAL_USABLE,
		JOURNAL_OTHER_VERSION,
		JOURNAL_FOREIGN /* some other file, which must not be appended to */
	} kind;
	bool has_header, ends_in_newline;
	size_t damaged_lines;
};

typedef void journal_visitor(const struct job_key *succeeded, void *context);

/* Read a whole journal, in any state of damage, and visit each success. */
struct journal_survey journal_scan(FILE *stream, journal_visitor *visit, void *context);

struct journal {
	const char *path;
	int fd;              /* -1: there is none, and the calls below do nothing */
	struct tasks *tasks; /* for writing and syncing; NULL: the calls below block */
	/* Private. A task has `writing`, or `sync_error`, while its flag is set. */
	struct spool waiting, writing;
	bool is_writing, is_syncing, unsynced;
	int sync_error;
};

/* A visitor that marks the jobs of a list. */
struct journal_marks {
	const struct job_list *list;
	bool *succeeded;
};

void journal_mark(const struct job_key *key, void *marks);

/* Open or create a journal, lock it, and visit its successes. All these fail the program on an
 * error. */
struct journal journal_open(const char *path, journal_visitor *visit, void *context);

/* Only visit them, if there is such a file. */
void journal_peek(const char *path, journal_visitor *visit, void *context);

/* Once written, the record survives the end of this process; after a sync, of the machine too. */
void journal_append(struct journal *journal, const struct journal_record *record);
void journal_sync(struct journal *journal);
void journal_close(struct journal *journal); /* without tasks */

#endif
