/* Whether a job really wrote the files that it declared, and whether it wrote others. */
#ifndef FLOW_OUTPUTS_H
#define FLOW_OUTPUTS_H

#include <time.h>

#include "flow/input/jobs.h"
#include "flow/system/process.h"

/* Any write to a file changes this. Zeroed: there is no such file. */
struct stamp {
	ino_t inode;
	off_t size;
	struct timespec changed, written;
};

/* Stamp the copies of a job's inputs. The caller frees the stamps of both calls. */
struct stamp *inputs_prepare(struct path_list inputs);

/* Before a job starts: make its outputs' folders, and stamp the old files that are there. */
struct stamp *outputs_prepare(struct path_list outputs);

/* A success becomes OUTPUT_MISSING or OUTPUT_STALE if it must. Adds the sizes to *bytes. */
struct verdict outputs_check(struct path_list outputs, const struct stamp *before,
			     struct verdict verdict, double *bytes);

/*
 * A file below `folder` that is neither an output nor an unchanged input, as a path from there;
 * or NULL. The caller frees it.
 */
char *find_undeclared_file(const char *folder, const struct path_list files[DIRECTIONS],
			   const struct stamp *inputs_before);

#endif
