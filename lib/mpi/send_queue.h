/*
 * The send queue takes packets from any thread to the one that calls MPI, and holds the writers
 * back while too much mail is on its way. Donations are not held back: somebody has asked for them.
 */
#ifndef WP_MPI_SEND_QUEUE_H
#define WP_MPI_SEND_QUEUE_H

#include "mpi/packet.h"

#include <pthread.h>

struct wp_send_queue {
	pthread_mutex_t lock; /* for all that follows */
	pthread_cond_t changed;
	struct wp_packet_list packets;
	size_t buffered; /* bytes of mail, from here until it is received */
	size_t limit, peak;
	unsigned stalled; /* workers that wait for room */
	bool polled;      /* a wait is in progress */
	bool closed;
};

void wp_send_queue_init(struct wp_send_queue *send_queue, size_t limit);
void wp_send_queue_destroy(struct wp_send_queue *send_queue, const struct wp_memory *memory);

/* Any thread. Takes the packets of one batch, or leaves them and returns false once closed. */
bool wp_send_queue_put(struct wp_send_queue *send_queue, struct wp_packet_list *packets,
		       const wpool_worklist *list);

/* The rest are for the thread that calls MPI. */

/* Moves all packets out. Returns whether a worker waits for room. */
bool wp_send_queue_take(struct wp_send_queue *send_queue, struct wp_packet_list *packets);

void wp_send_queue_credit(struct wp_send_queue *send_queue, size_t received_bytes);
void wp_send_queue_set_polled(struct wp_send_queue *send_queue, bool polled);
void wp_send_queue_close(struct wp_send_queue *send_queue);
size_t wp_send_queue_peak(struct wp_send_queue *send_queue);

#endif
