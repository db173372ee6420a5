/*
 * The spool takes letters from any thread to the one that calls MPI, and holds the writers back
 * while too much mail is on its way. Gifts are not held back: somebody has asked for them.
 */
#ifndef WP_MPI_SPOOL_H
#define WP_MPI_SPOOL_H

#include "mpi/letter.h"

#include <pthread.h>

struct wp_spool {
	pthread_mutex_t lock; /* for all that follows */
	pthread_cond_t changed;
	struct wp_letters letters;
	size_t buffered; /* bytes of mail, from here until it is received */
	size_t limit, peak;
	unsigned stalled; /* workers that wait for room */
	bool attended;    /* a wait is in progress */
	bool closed;
};

void wp_spool_init(struct wp_spool *spool, size_t limit);
void wp_spool_destroy(struct wp_spool *spool, const struct wp_memory *memory);

/* Any thread. Takes the letters of one batch, or leaves them and returns false once closed. */
bool wp_spool_put(struct wp_spool *spool, struct wp_letters *letters, const wpool_worklist *list);

/* The rest are for the thread that calls MPI. */

/* Moves all letters out. Returns whether a worker waits for room. */
bool wp_spool_take(struct wp_spool *spool, struct wp_letters *letters);

void wp_spool_credit(struct wp_spool *spool, size_t received_bytes);
void wp_spool_attend(struct wp_spool *spool, bool attended);
void wp_spool_close(struct wp_spool *spool);
size_t wp_spool_peak(struct wp_spool *spool);

#endif
