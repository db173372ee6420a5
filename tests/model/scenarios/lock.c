/* The lock alone: it excludes, its sleepers get it in the end, and its last holder may free it. */
#include "os/lock.h"
#include "checker/model.h"

enum {
	HOLDS_A_THREAD = 2
};

struct guarded {
	struct wp_lock lock;
	unsigned holds_left;
};

static void *hold(void *arg)
{
	struct guarded *guarded = arg;
	for (int i = 0; i < HOLDS_A_THREAD; i++) {
		wp_lock(&guarded->lock);
		unsigned left = guarded->holds_left - 1;
		model_dawdle();
		guarded->holds_left = left;
		wp_unlock(&guarded->lock);
		if (left == 0)
			model_release(guarded);
	}
	return NULL;
}

MODEL_SCENARIO(lock_is_slept_on, 20000)
{
	unsigned threads[MODEL_THREADS], count = 2 + model_choose(3);
	struct guarded *guarded = model_allocate(sizeof *guarded, 0);
	guarded->holds_left = count * HOLDS_A_THREAD;
	for (unsigned i = 0; i < count; i++)
		threads[i] = model_start(hold, guarded);
	for (unsigned i = 0; i < count; i++)
		model_join(threads[i]);
}
