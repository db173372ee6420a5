/* A run queue's queue: tasks leave once and in order, while segments are recycled and trimmed. */
#include "queues/fifo.h"
#include "checker/model.h"

enum {
	TASKS = 100 /* enough for a spent segment to be filled again */
};

static const struct wp_memory memory;

static void *produce(void *queue)
{
	for (uintptr_t number = 0; number < TASKS; number++) {
		model_expect(wp_fifo_push(queue, &(struct wp_task){{number}}));
		if (number % 16 == 0)
			model_dawdle();
	}
	return NULL;
}

MODEL_SCENARIO(fifo_recycles_its_segments, 1000)
{
	struct wp_fifo queue = {0};
	wp_fifo_init(&queue, &memory);
	unsigned producer = model_start(produce, &queue);
	for (uintptr_t next = 0; next < TASKS;) {
		struct wp_task task;
		if (wp_fifo_take(&queue, &task)) {
			model_expect(task.words[0] == next++);
		} else {
			wp_fifo_trim(&queue);
			model_dawdle();
		}
	}
	model_join(producer);
	wp_fifo_destroy(&queue);
}

struct shared {
	struct wp_fifo queue;
	_Atomic unsigned gone;
	unsigned char leaves[TASKS]; /* how often each task left the queue */
};

static void count_leaving(const struct wp_task *task)
{
	struct shared *shared = (struct shared *)task->words[1];
	model_expect(shared->leaves[task->words[0]]++ == 0);
	atomic_fetch_add_explicit(&shared->gone, 1, memory_order_relaxed);
}

static bool end_every_third(const struct wp_task *task)
{
	if (task->words[0] % 3 == 0)
		count_leaving(task);
	return task->words[0] % 3 == 0;
}

static void *consume(void *arg)
{
	struct shared *shared = arg;
	for (uintptr_t least = 0;
	     atomic_load_explicit(&shared->gone, memory_order_relaxed) < TASKS;) {
		struct wp_task task;
		if (!wp_fifo_take(&shared->queue, &task)) {
			model_dawdle();
			continue;
		}
		model_expect(task.words[0] >= least);
		least = task.words[0] + 1;
		count_leaving(&task);
	}
	return NULL;
}

/* A consumer may still be copying its task when the segment is spent, swept or trimmed. */
MODEL_SCENARIO(fifo_window_is_shared_and_closed, 800)
{
	struct shared shared = {0};
	wp_fifo_init(&shared.queue, &memory);
	unsigned consumers[] = {model_start(consume, &shared), model_start(consume, &shared)};
	for (uintptr_t number = 0; number < TASKS; number++) {
		model_expect(wp_fifo_push(&shared.queue,
					  &(struct wp_task){{number, (uintptr_t)&shared}}));
		unsigned chore = model_choose(32);
		if (chore == 0)
			wp_fifo_sweep(&shared.queue, end_every_third);
		else if (chore == 1)
			wp_fifo_trim(&shared.queue);
	}
	for (int i = 0; i < 2; i++)
		model_join(consumers[i]);
	model_expect(wp_fifo_size(&shared.queue) == 0);
	wp_fifo_destroy(&shared.queue);
}
