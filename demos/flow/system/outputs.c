#include "flow/system/outputs.h"

#include <fts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "flow/system/files.h"

/* File times advance in steps: of the kernel's tick or, on some file systems, of whole seconds. */
static const double FINE_STEP = 0.02, COARSE_STEP = 2;

static struct stamp stamp_of(const struct stat *status)
{
	return (struct stamp){status->st_ino, status->st_size, status->st_ctim};
}

static bool is_unchanged(const struct stat *status, struct stamp before)
{
	return status->st_ino == before.inode && status->st_size == before.size &&
	       status->st_ctim.tv_sec == before.changed.tv_sec &&
	       status->st_ctim.tv_nsec == before.changed.tv_nsec;
}

struct stamp *stamp_files(struct path_list files)
{
	struct stamp *stamps = xcalloc(files.count, sizeof(*stamps));
	struct stat status;

	for (size_t i = 0; i < files.count; i++)
		if (stat(files.paths[i], &status) == 0 && S_ISREG(status.st_mode))
			stamps[i] = stamp_of(&status);
	return stamps;
}

/* A file that is written twice within one step would seem unchanged. */
static void await_next_step(struct timespec changed)
{
	double step = changed.tv_nsec ? FINE_STEP : COARSE_STEP;
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);

	double age = (double)(now.tv_sec - changed.tv_sec) +
		     (double)(now.tv_nsec - changed.tv_nsec) / 1e9;

	if (fabs(age) < step)
		clock_sleep_until(clock_seconds() + step - age);
}

struct stamp *outputs_prepare(struct path_list outputs)
{
	struct stamp *stamps = stamp_files(outputs);

	for (size_t i = 0; i < outputs.count; i++) {
		make_parents(outputs.paths[i]); /* if this fails, so will the job, and say why */
		await_next_step(stamps[i].changed);
	}
	return stamps;
}

struct verdict outputs_check(struct path_list outputs, const struct stamp *before,
			     struct verdict verdict, double *bytes)
{
	struct stat status;

	for (size_t i = 0; verdict_is_success(verdict) && i < outputs.count; i++) {
		if (stat(outputs.paths[i], &status) != 0)
			verdict = verdict_with(verdict, OUTPUT_MISSING, (int)i);
		else if (is_unchanged(&status, before[i]))
			verdict = verdict_with(verdict, OUTPUT_STALE, (int)i);
		else
			*bytes += (double)status.st_size;
	}
	return verdict;
}

static int by_inode(const void *left, const void *right)
{
	const struct stamp *a = left, *b = right;

	return (a->inode > b->inode) - (a->inode < b->inode);
}

char *find_undeclared_file(const char *folder, const struct path_list files[DIRECTIONS],
			   const struct stamp *inputs_before)
{
	size_t outputs = files[RETURN].count, count = outputs + files[SEND].count;
	struct stamp *known = xrealloc(stamp_files(files[RETURN]), count, sizeof(*known));
	FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	char *found = NULL;

	for (size_t i = outputs; i < count; i++)
		known[i] = inputs_before[i - outputs];
	qsort(known, outputs, sizeof(*known), by_inode);
	qsort(known + outputs, count - outputs, sizeof(*known), by_inode);
	for (const FTSENT *entry; !found && walk && (entry = fts_read(walk));) {
		if (entry->fts_info != FTS_F)
			continue;

		struct stamp file = stamp_of(entry->fts_statp);
		const struct stamp *input =
			bsearch(&file, known + outputs, count - outputs, sizeof(file), by_inode);

		if (!bsearch(&file, known, outputs, sizeof(file), by_inode) &&
		    !(input && is_unchanged(entry->fts_statp, *input)))
			found = xstrdup(entry->fts_path + strlen(folder) + 1);
	}
	if (walk)
		fts_close(walk);
	free(known);
	return found;
}
