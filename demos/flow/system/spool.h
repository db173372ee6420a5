/*
 * Bytes of any size: a few in memory, the rest in a file. A spool holds no descriptor, so any
 * number may wait. A zeroed one is empty, and takes a file in the scratch folder if it needs one.
 */
#ifndef FLOW_SPOOL_H
#define FLOW_SPOOL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
	SPOOL_BLOCK = 1 << 16
};

struct spool {
	char *path;    /* owned; may be set before the first byte, to choose the file */
	mode_t mode;   /* of that file; 0: private */
	int error;     /* the first errno value met; later bytes are dropped */
	bool borrowed; /* the file is someone else's, and is not removed */
	uint64_t stored;
	char *buffer; /* the bytes after the stored ones */
	size_t buffered, capacity;
};

/* A spool for reading an existing regular file. Takes the path over. */
struct spool spool_borrow(char *path);

/* Only the first of these two may write to the file. */
void spool_append(struct spool *spool, const void *bytes, size_t size);
void spool_buffer(struct spool *spool, const void *bytes, size_t size);

/* Put all bytes in the file, which is created even for none, and give the memory back. */
void spool_store(struct spool *spool);

/* Returns how many bytes were read: 0 only at the end, or after an error. */
size_t spool_read(struct spool *spool, uint64_t offset, void *bytes, size_t size);

static inline uint64_t spool_size(const struct spool *spool)
{
	return spool->stored + spool->buffered;
}

/* Move the contents out, and leave the spool empty. */
struct spool spool_take(struct spool *spool);

/* The same for all up to the last newline that is in memory. */
struct spool spool_take_lines(struct spool *spool);

void spool_free(struct spool *spool);

#endif
