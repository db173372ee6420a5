/* Squares eight numbers, a task for each. */
#include <workpool/workpool.h>

#include <stdio.h>

static int square(wpool_context *context, void *arg)
{
	(void)context;
	int *number = arg;
	*number *= *number;
	return 0;
}

int main(void)
{
	int numbers[8] = {1, 2, 3, 4, 5, 6, 7, 8};
	wpool *pool;
	wpool_group *group;
	if (wpool_create(&pool, NULL) || wpool_group_create(&group, pool, NULL))
		return 1;
	int error = 0;
	for (int i = 0; i < 8 && !error; i++)
		error = wpool_submit(group, square, &numbers[i]);
	if (wpool_group_wait(group) || error)
		return 1;
	printf("8 squared is %d\n", numbers[7]);
	wpool_group_destroy(group);
	return wpool_destroy(pool);
}
