/* Output files that appear whole or not at all. */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Start writing to path; "-" is standard output. A regular file is written under another name
 * and takes its place in output_close(), so an old one survives an error, exit() or a fatal
 * SIGINT, SIGTERM or SIGHUP. Devices and pipes are written directly. No write needs a check:
 * output_close() finds any that failed.
 *
 * One thread at a time may call these. Each fails the program on an error.
 */
FILE *output_open(const char *path);
void output_close(FILE *stream);

/* Fail now, rather than after long work, if path cannot be written. NULL is let through. */
void output_check(const char *path);

/* Remark, once for a file, if the stream's name ends like another format's. svg_begin() calls it.
 */
void output_holds_svg(FILE *stream);

/* Whether path, which may be NULL, is "-" or another name for standard output. */
bool output_is_stdout(const char *path);

/* Fail if two results would be mixed because path, the value of option, is standard output. */
void output_refuse_stdout(const char *option, const char *path, const char *other_option);

/* Fail if path, the value of option, is the file `input`, which it would replace. NULLs pass. */
void output_refuse_input(const char *option, const char *path, const char *input);

/* Fail if two options name the same output, so that one result would be lost. NULLs pass. */
void output_refuse_same(const char *option, const char *path, const char *other_option,
			const char *other_path);

/*
 * Any thread; the caller frees what these two return. The first is what a symbolic link names, as
 * renaming would replace the link. The second is the one absolute name of a file, however its path
 * is spelt. Neither the file nor its folders need exist yet.
 */
char *follow_links(const char *path);
char *place_of(const char *path);

#endif
