/* One line of progress on standard error: only on a terminal, and only after the first second. */
#ifndef COMMON_PROGRESS_H
#define COMMON_PROGRESS_H

#include <stdint.h>

#include "common/error.h"

/*
 * Start a stage of `total` steps, or 0 if unknown; the label must last until progress_end().
 * Neither of the two may overlap another call here.
 */
void progress_begin(const char *label, uint64_t total);

/* Count steps done and show "label: 42%". Any thread may call it; it costs a clock reading. */
void progress_advance(uint64_t steps);

/* Show a line of the caller's own instead. Any thread; drawn at most ten times a second. */
void progress_show(const char *format, ...) PRINTF_LIKE(1, 2);

/* Wipe the line before other output. The next update draws it again, and so does the second call.
 */
void progress_clear(void);
void progress_restore(void);

void progress_end(void);

#endif
