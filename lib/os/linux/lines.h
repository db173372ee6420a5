/* Reading the kernel's text files without stdio, which would allocate behind the host's back. */
#ifndef WP_OS_LINUX_LINES_H
#define WP_OS_LINUX_LINES_H

#include <stdbool.h>

/* Calls visit for each line, less its newline. Lines over 4 KiB and missing files are skipped. */
void wp_each_line(const char *path, void (*visit)(char *line, void *arg), void *arg);

/* A file's numeric field, counted from 0. It is 0 if the file is missing or has a word there. */
long long wp_read_field(const char *path, unsigned field);

#endif
