/*
 * The inflated bytes of a gzip file. zlib's own gzread() would not do: it takes a damaged start of
 * a later member for the end of the file.
 */
#ifndef COMMON_TEXTFILE_GZIP_H
#define COMMON_TEXTFILE_GZIP_H

#include <stdbool.h>
#include <stddef.h>
#include <zlib.h>

enum {
	GZIP_BUFFER_BYTES = 64 << 10
};

struct gzip {
	const char *fault; /* why the bytes end before the file does, or NULL */
	bool damaged;      /* so the bytes before the fault may be garbage too */

	/* Private. */
	size_t (*read)(void *context, char *into, size_t size);
	void *context;
	bool within_member;
	z_stream zlib;
	char buffer[GZIP_BUFFER_BYTES];
};

/* `head` has been read, and fits the buffer; `read` gives the rest, and 0 at the end. */
struct gzip *gzip_open(const char *head, size_t size, size_t (*read)(void *, char *, size_t),
		       void *context);
void gzip_close(struct gzip *gzip);

/* Returns less than `size` only at the end or after a fault. */
size_t gzip_read(struct gzip *gzip, char *into, size_t size);

/* Read on for a short while, to see whether bad text came from a damaged stream. */
void gzip_look_for_damage(struct gzip *gzip);

#endif
