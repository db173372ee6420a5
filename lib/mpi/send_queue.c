#include "mpi/send_queue.h"

void wp_send_queue_init(struct wp_send_queue *send_queue, size_t limit)
{
	*send_queue = (struct wp_send_queue){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
					     .limit = limit};
}

void wp_send_queue_destroy(struct wp_send_queue *send_queue, const struct wp_memory *memory)
{
	wp_packet_list_free(&send_queue->packets, memory);
	pthread_cond_destroy(&send_queue->changed);
	pthread_mutex_destroy(&send_queue->lock);
}

/* An outside thread blocks only during a wait: it may be the very thread that must poll. */
static void wait_for_room(struct wp_send_queue *send_queue, bool is_worker)
{
	send_queue->stalled += is_worker;
	while (send_queue->buffered >= send_queue->limit && !send_queue->closed &&
	       (is_worker || send_queue->polled))
		pthread_cond_wait(&send_queue->changed, &send_queue->lock);
	send_queue->stalled -= is_worker;
}

bool wp_send_queue_put(struct wp_send_queue *send_queue, struct wp_packet_list *packets,
		       const wpool_worklist *list)
{
	size_t mail_bytes = wp_packet_is_donation(packets->first) ? 0 : packets->bytes;
	pthread_mutex_lock(&send_queue->lock);
	if (mail_bytes > 0 && send_queue->buffered >= send_queue->limit)
		wait_for_room(send_queue, wpool_bridge_called_by_worker(list));
	bool open = !send_queue->closed;
	if (open) {
		wp_packet_list_move(&send_queue->packets, packets);
		send_queue->buffered += mail_bytes;
		send_queue->peak = send_queue->buffered > send_queue->peak ? send_queue->buffered
									   : send_queue->peak;
	}
	pthread_mutex_unlock(&send_queue->lock);
	return open;
}

bool wp_send_queue_take(struct wp_send_queue *send_queue, struct wp_packet_list *packets)
{
	pthread_mutex_lock(&send_queue->lock);
	wp_packet_list_move(packets, &send_queue->packets);
	bool stalled = send_queue->stalled > 0;
	pthread_mutex_unlock(&send_queue->lock);
	return stalled;
}

static void unlock_and_wake(struct wp_send_queue *send_queue)
{
	pthread_mutex_unlock(&send_queue->lock);
	pthread_cond_broadcast(&send_queue->changed);
}

void wp_send_queue_credit(struct wp_send_queue *send_queue, size_t received_bytes)
{
	pthread_mutex_lock(&send_queue->lock);
	send_queue->buffered -= received_bytes;
	unlock_and_wake(send_queue);
}

void wp_send_queue_set_polled(struct wp_send_queue *send_queue, bool polled)
{
	pthread_mutex_lock(&send_queue->lock);
	send_queue->polled = polled;
	unlock_and_wake(send_queue);
}

void wp_send_queue_close(struct wp_send_queue *send_queue)
{
	pthread_mutex_lock(&send_queue->lock);
	send_queue->closed = true;
	unlock_and_wake(send_queue);
}

size_t wp_send_queue_peak(struct wp_send_queue *send_queue)
{
	pthread_mutex_lock(&send_queue->lock);
	size_t peak = send_queue->peak;
	pthread_mutex_unlock(&send_queue->lock);
	return peak;
}
