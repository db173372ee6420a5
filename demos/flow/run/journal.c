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

struct marking {
	const struct job_list *list;
	bool *succeeded;
};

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

static void mark(const struct job_key *key, void *context)
{
	const struct marking *marking = context;
	size_t job = job_list_find(marking->list, key);

	if (job != NONE)
		marking->succeeded[job] = true;
}

static struct journal_survey read_journal(const struct journal *journal, struct marking marking)
{
	FILE *stream = fdopen(dup(journal->fd), "r");

	if (!stream)
		fail_to(journal, "read", errno);

	struct journal_survey survey = journal_scan(stream, mark, &marking);

	if (!feof(stream))
		fail_to(journal, "read", errno);
	fclose(stream);
	return survey;
}

static void append_text(struct journal *journal, const char *text)
{
	int result = write_all(journal->fd, text, strlen(text));

	if (result)
		fail_to(journal, "write", -result);
	journal->unsynced = true;
}

struct journal journal_open(const char *path, const struct job_list *list, bool *succeeded)
{
	struct journal journal = {path, open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
				  false};
	struct stat status;

	if (journal.fd < 0 || fstat(journal.fd, &status) != 0)
		fail_to(&journal, "open", errno);
	if (!S_ISREG(status.st_mode))
		fail_at(path, 0, "the journal is not a regular file; expected one");
	lock(&journal);

	struct journal_survey survey = read_journal(&journal, (struct marking){list, succeeded});

	if (survey.kind != JOURNAL_USABLE)
		fail_at(path, 1, "this is %s; expected '" JOURNAL_HEADER "', or a new file",
			survey.kind == JOURNAL_FOREIGN ? "not a journal"
						       : "a journal of another version");
	if (survey.damaged_lines)
		notice("%s: skipped %zu damaged line%s; jobs that were recorded only there run "
		       "again",
		       path, survey.damaged_lines, survey.damaged_lines == 1 ? "" : "s");
	if (!survey.ends_in_newline)
		append_text(&journal, "\n");
	if (!survey.has_header)
		append_text(&journal, JOURNAL_HEADER "\n");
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

void journal_sync(struct journal *journal)
{
	if (journal->unsynced && fdatasync(journal->fd) != 0)
		fail_to(journal, "write", errno);
	journal->unsynced = false;
}

void journal_close(struct journal *journal)
{
	journal_sync(journal);
	if (journal->fd >= 0)
		close(journal->fd);
	journal->fd = -1;
}
