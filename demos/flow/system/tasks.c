#include "flow/system/tasks.h"

#include <stdlib.h>

#include "common/alloc.h"

struct task {
	const struct task_kind *kind;
	void *arg;
};

struct tasks tasks_open(wpool *pool)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	struct tasks tasks = {0};

	options.collect = true;
	must(wpool_group_create(&tasks.group, pool, &options), "make a group");
	must(wpool_group_fd(tasks.group, &tasks.fd), "watch a group");
	return tasks;
}

void tasks_close(struct tasks *tasks)
{
	must(wpool_group_destroy(tasks->group), "finish the tasks");
}

static int run_task(wpool_context *context, void *arg)
{
	const struct task *task = arg;

	wpool_trace_label(context, task->kind->label);
	if (task->kind->blocks)
		wpool_blocking_begin();
	task->kind->work(task->arg);
	if (task->kind->blocks)
		wpool_blocking_end();
	return 0;
}

void tasks_submit(struct tasks *tasks, const struct task_kind *kind, void *arg)
{
	if (!tasks) {
		kind->work(arg);
		kind->done(arg);
		return;
	}

	struct task *task = xmalloc(1, sizeof(*task));

	*task = (struct task){kind, arg};
	tasks->pending++;
	must(wpool_submit(tasks->group, run_task, task), "submit a task");
}

void tasks_watch(const struct tasks *tasks, struct waiter *waiter)
{
	waiter_add(waiter, tasks->fd, POLLIN);
}

void tasks_collect(struct tasks *tasks, const struct waiter *waiter)
{
	wpool_completion ended[64];
	size_t count = 0;

	if (waiter_ready(waiter, tasks->fd))
		must(wpool_group_collect(tasks->group, ended, COUNT_OF(ended), &count),
		     "collect tasks");
	for (size_t i = 0; i < count; i++) {
		struct task *task = ended[i].arg;

		tasks->pending--;
		task->kind->done(task->arg);
		free(task);
	}
}
