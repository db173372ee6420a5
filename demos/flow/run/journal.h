/* The journal: which jobs have ended, and how. docs/flow-formats.md fixes its format for good. */
#ifndef FLOW_JOURNAL_H
#define FLOW_JOURNAL_H

#include <stdio.h>

#include "flow/input/jobs.h"
#include "flow/input/tally.h"
#include "flow/system/spool.h"
#include "flow/system/tasks.h"

#define JOURNAL_HEADER_PREFIX "wpool-flow journal "
#define JOURNAL_HEADER JOURNAL_HEADER_PREFIX "1"
#define JOURNAL_OK "ok"
#define JOURNAL_NUMBERED "numbered"

struct journal_record {
	const char *result; /* one of those two, or "failed: " and the reason */
	double seconds;
	const char *node;
	struct job_key key;
	size_t sequence; /* 0: the record has none */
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

typedef void journal_visitor(const struct journal_record *record, void *context);

/* Read a whole journal, in any state of damage, and visit each record. */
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

/* Open or create a journal, lock it, and visit its records. Any error fails the program. */
struct journal journal_open(const char *path, journal_visitor *visit, void *context);

/* Only visit them, if there is such a file. */
void journal_peek(const char *path, journal_visitor *visit, void *context);

/* A record survives this process once a flush has written it; after a sync, the machine too. */
void journal_append(struct journal *journal, const struct journal_record *record);
void journal_flush(struct journal *journal);
void journal_sync(struct journal *journal);
void journal_close(struct journal *journal); /* without tasks */

/* past.c: what earlier runs did. Set the form, zero the rest, and have past_note() visit them. */
struct past {
	const struct job_form *form; /* or NULL */
	struct tally tally;
	size_t highest; /* of the sequence numbers */
	bool has_successes;
};

void past_note(const struct journal_record *record, void *context);

/* Turn a job's place in the list into its sequence number. Returns whether the job is done. */
bool past_recall(struct past *past, struct job_text *text, struct journal *journal);

bool past_has_success(const struct past *past, size_t sequence);

#endif
