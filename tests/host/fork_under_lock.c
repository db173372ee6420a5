/*
 * A child must be able to use a new pool and to exit, whichever mutex was held at the fork. So this
 * program stands in for pthread_mutex_unlock(), liburcu's calls included, and forks before each.
 */
#include <workpool/workpool.h>

#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int (*real_unlock)(pthread_mutex_t *mutex);
static atomic_bool forking;
static atomic_int children;

static int spawn_many(wpool_context *context, void *count)
{
	for (uintptr_t i = 0; i < (uintptr_t)count; i++)
		wpool_spawn(context, spawn_many, NULL);
	return 0;
}

static bool use_everything(void)
{
	wpool *pool;
	wpool_group *group;
	wpool_deque *deque;
	void *item;
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = 2;
	options.max_workers = 3;
	if (wpool_deque_create(&deque))
		return false;
	for (int i = 0; i < 5000; i++)
		wpool_deque_push(deque, deque);
	for (int i = 0; i < 2; i++)
		wpool_deque_steal(deque, &item);
	wpool_deque_reclaim(deque);
	wpool_deque_destroy(deque);
	return !wpool_create(&pool, &options) && !wpool_group_create(&group, pool, NULL) &&
	       !wpool_submit(group, spawn_many, (void *)5000) && !wpool_resize(pool, 3) &&
	       !wpool_group_destroy(group) && !wpool_destroy(pool) && wpool_shared();
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
	if (forking) {
		int status = -1;
		pid_t child = fork();
		if (child == 0) {
			forking = false;
			exit(!use_everything());
		}
		if (waitpid(child, &status, 0) != child || status != 0)
			errx(1, "child %d ended with status %d", children, status);
		children++;
	}
	return real_unlock(mutex);
}

int main(void)
{
	*(void **)&real_unlock = dlsym(RTLD_NEXT, "pthread_mutex_unlock");
	forking = true;
	bool used = use_everything();
	forking = false;
	printf("%d children ended\n", children);
	return !used || children == 0;
}
