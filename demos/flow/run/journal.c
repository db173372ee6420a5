/* The journal's file: locked, read once, then only appended to. */
#include "flow/run/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/error.h"
#include "flow/system/files.h"

/* The guard of a run that was killed holds the lock until that run's jobs are dead. */
static const double LOCK_PATIENCE = 0.25;

static _Noreturn void fail_to(const struct journal *journal, const char *action, int error)
{
	fail_at(journal->path, 0, "cannot %s the journal: %s", action, strerror(error));
}

static void lock(const struct journal *journal)
{
	double deadline = clock_seconds() + LOCK_PATIENCE;

	while (flock(journal->fd, LOCK_EX | LOCK_NB) != 0) {
		if (errno != EWOULDBLOCK)
			fail_to(journal, "lock", errno);
		if (clock_seconds() > deadline)
			fail_at(journal->path, 0,
				"the journal is in use by another run; expected one run at a time");
		clock_sleep_until(clock_seconds() + 0.01);
	}
}

static struct journal_survey read_journal(const struct journal *journal, journal_visitor *visit,
					  void *context)
{
	FILE *stream = fdopen(dup(journal->fd), "r");

	if (!stream)
		fail_to(journal, "read", errno);

	struct journal_survey survey = journal_scan(stream, visit, context);

	if (!feof(stream))
		fail_to(journal, "read", errno);
	fclose(stream);
	if (survey.kind != JOURNAL_USABLE)
		fail_at(journal->path, 1,
			"this is %s; expected '" JOURNAL_HEADER "', or a new file",
			survey.kind == JOURNAL_FOREIGN ? "not a journal"
						       : "a journal of another version");
	return survey;
}

static void write_records(void *arg)
{
	struct journal *journal = arg;

	journal->writing.error =
		-write_all(journal->fd, journal->writing.buffer, journal->writing.buffered);
}

static void records_written(void *arg)
{
	struct journal *journal = arg;

	if (journal->writing.error)
		fail_to(journal, "write", journal->writing.error);
	spool_free(&journal->writing);
	journal->is_writing = false;
	journal->unsynced = true;
	journal_flush(journal);
}

static void append_text(struct journal *journal, const char *text)
{
	spool_buffer(&journal->waiting, text, strlen(text));
}

void journal_flush(struct journal *journal)
{
	static const struct task_kind kind = {"write the journal", write_records, records_written,
					      true};

	if (journal->is_writing || !journal->waiting.buffered)
		return;
	journal->is_writing = true;
	journal->writing = spool_take(&journal->waiting);
	tasks_submit(journal->tasks, &kind, journal);
}

static struct journal open_file(const char *path, int flags)
{
	struct journal journal = {.path = path, .fd = open(path, flags | O_CLOEXEC, 0666)};
	struct stat status;

	if (journal.fd < 0 || fstat(journal.fd, &status) != 0)
		fail_to(&journal, "open", errno);
	if (!S_ISREG(status.st_mode))
		fail_at(path, 0, "the journal is not a regular file; expected one");
	return journal;
}

void journal_peek(const char *path, journal_visitor *visit, void *context)
{
	if (access(path, F_OK) != 0)
		return;

	struct journal journal = open_file(path, O_RDONLY | O_NONBLOCK);

	read_journal(&journal, visit, context);
	close(journal.fd);
}

struct journal journal_open(const char *path, journal_visitor *visit, void *context)
{
	struct journal journal = open_file(path, O_RDWR | O_CREAT | O_APPEND);

	lock(&journal);

	struct journal_survey survey = read_journal(&journal, visit, context);
	int result = survey.has_header ? 0 : sync_parent(path);

	if (result)
		fail_to(&journal, "sync the folder of", -result);
	if (survey.damaged_lines)
		notice("%s: skipped %zu damaged line%s; jobs that were recorded only there run "
		       "again",
		       path, survey.damaged_lines, survey.damaged_lines == 1 ? "" : "s");
	if (!survey.ends_in_newline)
		append_text(&journal, "\n");
	if (!survey.has_header)
		append_text(&journal, JOURNAL_HEADER "\n");
	journal_flush(&journal);
	return journal;
}

void journal_append(struct journal *journal, const struct journal_record *record)
{
	if (journal->fd < 0)
		return;

	char *line = journal_format(record);

	append_text(journal, line);
	free(line);
}

static void sync_file(void *arg)
{
	struct journal *journal = arg;

	journal->sync_error = fdatasync(journal->fd) != 0 ? errno : 0;
}

static void file_synced(void *arg)
{
	struct journal *journal = arg;

	if (journal->sync_error)
		fail_to(journal, "write", journal->sync_error);
	journal->is_syncing = false;
}

void journal_sync(struct journal *journal)
{
	static const struct task_kind kind = {"sync the journal", sync_file, file_synced, true};

	journal_flush(journal);
	if (!journal->unsynced || journal->is_syncing)
		return;
	journal->unsynced = false;
	journal->is_syncing = true;
	tasks_submit(journal->tasks, &kind, journal);
}

void journal_close(struct journal *journal)
{
	journal_sync(journal);
	if (journal->fd >= 0)
		close(journal->fd);
	journal->fd = -1;
}
