#include "support/tasks.h"

#include <stdlib.h>

TestSuite(deque, .timeout = TIMEOUT);

static wpool_deque *make_deque(void)
{
	wpool_deque *deque = NULL;
	CHECK_OK(wpool_deque_create(&deque));
	return deque;
}

Test(deque, thief_takes_oldest_and_owner_newest_through_growing_and_shrinking)
{
	wpool_deque *deque = make_deque();
	uintptr_t oldest = 1, newest = 0;
	while (newest < 100000)
		CHECK_OK(wpool_deque_push(deque, (void *)++newest));
	void *item;
	while (oldest < newest) {
		CHECK_EQ(wpool_deque_steal(deque, &item), WPOOL_STOLEN);
		CHECK_EQ((intptr_t)item, oldest++);
		CHECK_EQ((intptr_t)wpool_deque_pop(deque), newest--);
		if (oldest % 10000 == 0)
			wpool_deque_reclaim(deque);
	}
	CHECK_EQ(wpool_deque_steal(deque, &item), WPOOL_EMPTY);
	CHECK(wpool_deque_pop(deque) == NULL);
	wpool_deque_destroy(deque);
}

Test(deque, refuses_null)
{
	wpool_deque *deque = make_deque();
	CHECK_EQ(wpool_deque_create(NULL), -EINVAL);
	CHECK_EQ(wpool_deque_push(deque, NULL), -EINVAL);
	CHECK(wpool_deque_pop(deque) == NULL);
	wpool_deque_destroy(deque);
	wpool_deque_destroy(NULL);
}

static atomic_bool owner_is_done;

static void *steal_until_done(void *deque)
{
	for (void *item; !owner_is_done;)
		if (wpool_deque_steal(deque, &item) == WPOOL_STOLEN)
			++*(atomic_uchar *)item;
	return NULL;
}

Test(deque, gives_each_item_out_once_while_it_grows_and_shrinks_under_thieves)
{
	enum {
		THIEVES = 6,
		ITEMS = SCALED(4000000)
	};
	atomic_uchar *taken = calloc(ITEMS, 1);
	wpool_deque *deque = make_deque();
	pthread_t thieves[THIEVES];
	for (int i = 0; i < THIEVES; i++)
		thieves[i] = start_thread(steal_until_done, deque);
	for (size_t next = 0, round = 0; next < ITEMS; round++) {
		for (size_t burst = (size_t)1 << round % 13; burst > 0 && next < ITEMS; burst--)
			CHECK_OK(wpool_deque_push(deque, &taken[next++]));
		for (atomic_uchar *item; (item = wpool_deque_pop(deque));)
			++*item;
		if (round % 256 == 0)
			wpool_deque_reclaim(deque);
	}
	owner_is_done = true;
	for (int i = 0; i < THIEVES; i++)
		join_thread(thieves[i]);
	for (size_t i = 0; i < ITEMS; i++)
		CHECK_EQ(taken[i], 1);
	wpool_deque_destroy(deque);
	free(taken);
}
