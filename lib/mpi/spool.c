#include "mpi/spool.h"

void wp_spool_init(struct wp_spool *spool, size_t limit)
{
	*spool = (struct wp_spool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
				   .limit = limit};
}

void wp_spool_destroy(struct wp_spool *spool, const struct wp_memory *memory)
{
	wp_letters_free(&spool->letters, memory);
	pthread_cond_destroy(&spool->changed);
	pthread_mutex_destroy(&spool->lock);
}

/* A thread outside the pool may be the one that will wait, or one that it waits for. */
static void wait_for_room(struct wp_spool *spool, bool is_worker)
{
	spool->stalled += is_worker;
	while (spool->buffered >= spool->limit && !spool->closed && (is_worker || spool->attended))
		pthread_cond_wait(&spool->changed, &spool->lock);
	spool->stalled -= is_worker;
}

bool wp_spool_put(struct wp_spool *spool, struct wp_letters *letters, const wpool_worklist *list)
{
	size_t mail_bytes = wp_letter_is_gift(letters->first) ? 0 : letters->bytes;
	pthread_mutex_lock(&spool->lock);
	if (mail_bytes > 0 && spool->buffered >= spool->limit)
		wait_for_room(spool, wpool_bridge_called_by_worker(list));
	bool open = !spool->closed;
	if (open) {
		wp_letters_move(&spool->letters, letters);
		spool->buffered += mail_bytes;
		spool->peak = spool->buffered > spool->peak ? spool->buffered : spool->peak;
	}
	pthread_mutex_unlock(&spool->lock);
	return open;
}

bool wp_spool_take(struct wp_spool *spool, struct wp_letters *letters)
{
	pthread_mutex_lock(&spool->lock);
	wp_letters_move(letters, &spool->letters);
	bool stalled = spool->stalled > 0;
	pthread_mutex_unlock(&spool->lock);
	return stalled;
}

static void unlock_and_wake(struct wp_spool *spool)
{
	pthread_mutex_unlock(&spool->lock);
	pthread_cond_broadcast(&spool->changed);
}

void wp_spool_credit(struct wp_spool *spool, size_t received_bytes)
{
	pthread_mutex_lock(&spool->lock);
	spool->buffered -= received_bytes;
	unlock_and_wake(spool);
}

void wp_spool_attend(struct wp_spool *spool, bool attended)
{
	pthread_mutex_lock(&spool->lock);
	spool->attended = attended;
	unlock_and_wake(spool);
}

void wp_spool_close(struct wp_spool *spool)
{
	pthread_mutex_lock(&spool->lock);
	spool->closed = true;
	unlock_and_wake(spool);
}

size_t wp_spool_peak(struct wp_spool *spool)
{
	pthread_mutex_lock(&spool->lock);
	size_t peak = spool->peak;
	pthread_mutex_unlock(&spool->lock);
	return peak;
}
