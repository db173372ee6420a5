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
