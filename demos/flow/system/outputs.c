#include "flow/system/outputs.h"

#include <fcntl.h>
#include <fts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "flow/input/tally.h"
#include "flow/system/files.h"

/* File times advance in steps: of the kernel's tick or, on some file systems, of whole seconds. */
static const double FINE_STEP = 0.02, COARSE_STEP = 2;

static bool is_unchanged(const struct stat *status, struct stamp before, bool by_content)
{
	struct timespec now = by_content ? status->st_mtim : status->st_ctim,
			then = by_content ? before.written : before.changed;

	return status->st_ino == before.inode && status->st_size == before.size &&
	       now.tv_sec == then.tv_sec && now.tv_nsec == then.tv_nsec;
}

static struct stamp *stamp_files(struct path_list files)
{
	struct stamp *stamps = xcalloc(files.count, sizeof(*stamps));
	struct stat status;

	for (size_t i = 0; i < files.count; i++)
		if (stat(files.paths[i], &status) == 0 && S_ISREG(status.st_mode))
			stamps[i] = (struct stamp){status.st_ino, status.st_size, status.st_ctim,
						   status.st_mtim};
	return stamps;
}

/* They are made to seem a little older, so that even a write within the same step shows. */
struct stamp *inputs_prepare(struct path_list inputs)
{
	struct timespec past = {.tv_sec = time(NULL) - 2 * (time_t)COARSE_STEP};

	for (size_t i = 0; i < inputs.count; i++)
		utimensat(AT_FDCWD, inputs.paths[i], (struct timespec[]){past, past}, 0);
	return stamp_files(inputs);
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
		else if (is_unchanged(&status, before[i], false))
			verdict = verdict_with(verdict, OUTPUT_STALE, (int)i);
		else
			*bytes += (double)status.st_size;
	}
	return verdict;
}

char *find_undeclared_file(const char *folder, const struct path_list files[DIRECTIONS],
			   const struct stamp *inputs_before)
{
	FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	struct tally known = {0};
	struct stat status;
	char *found = NULL;

	if (!walk)
		fail_out_of_memory();
	for (int way = 0; way < DIRECTIONS; way++) {
		for (size_t i = 0; i < files[way].count; i++) {
			if (lstat(files[way].paths[i], &status) != 0 ||
			    (way == SEND && !is_unchanged(&status, inputs_before[i], true)))
				continue;
			*tally_at(&known, KEY(status.st_ino, "inode")) = 1;
			if (stat(files[way].paths[i], &status) == 0) /* what an output links to */
				*tally_at(&known, KEY(status.st_ino, "inode")) = 1;
		}
	}
	for (const FTSENT *entry; !found && (entry = fts_read(walk));)
		if (entry->fts_level > 0 && entry->fts_info != FTS_D && entry->fts_info != FTS_DP &&
		    entry->fts_info != FTS_DEFAULT && /* a pipe or a socket, which holds nothing */
		    !tally_get(&known, KEY(entry->fts_statp->st_ino, "inode")))
			found = xstrdup(entry->fts_path + strlen(folder) + 1);
	fts_close(walk);
	free(known.entries);
	return found;
}
