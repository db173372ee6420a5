/* For this folder: memory that lasts until scratch_leave(). */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include <stddef.h>

void *keep_until_leaving(void *object, void (*release)(void *));

/* All of a seekable file, with a NUL after it. Closes fd. size may be NULL. */
const char *read_and_close(int fd, size_t *size);

#endif
