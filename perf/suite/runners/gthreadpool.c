/* GLib's GThreadPool, with exclusive threads. A pool has one function, so a task is its data. */
#include "runtime.h"

#include <err.h>
#include <glib.h>
#include <stdlib.h>

static GThreadPool *pool;
static GFunc pool_function;
static int threads;

/* Freeing a pool is GLib's way to wait for its tasks, and spares them a shared counter. */
static void stop(void)
{
	if (pool)
		g_thread_pool_free(pool, FALSE, TRUE);
	pool = NULL;
}

static void use_function(GFunc function)
{
	GError *error = NULL;

	if (pool && pool_function == function)
		return;
	stop();
	pool_function = function;
	pool = g_thread_pool_new(function, NULL, threads, TRUE, &error);
	if (error)
		errx(EXIT_FAILURE, "%s", error->message);
}

static void drain(void)
{
	stop();
	use_function(pool_function);
}

/* A task's data may not be NULL, so numbers travel as one more than they are. */
static void push(size_t number)
{
	g_thread_pool_push(pool, GSIZE_TO_POINTER(number + 1), NULL);
}

static size_t number_in(gpointer data)
{
	return GPOINTER_TO_SIZE(data) - 1;
}

/* A pool that is being freed takes no more tasks, so a tree must count its leaves. */
static gint leaves_left;
static GAsyncQueue *tree_done;

static void spawn_task(gpointer data, G_GNUC_UNUSED gpointer unused)
{
	size_t depth = number_in(data);

	tally_add(1);
	if (depth > 0) {
		push(depth - 1);
		push(depth - 1);
	} else if (g_atomic_int_dec_and_test(&leaves_left)) {
		g_async_queue_push(tree_done, &leaves_left);
	}
}

static void spawn_empty(unsigned depth)
{
	use_function(spawn_task);
	g_atomic_int_set(&leaves_left, 1 << depth);
	push(depth);
	g_async_queue_pop(tree_done);
}

static void empty_task(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED gpointer unused)
{
	tally_add(1);
}

static void submit_empty(size_t count)
{
	use_function(empty_task);
	for (size_t i = 0; i < count; i++)
		push(i);
}

static runtime_body *submitted_body;

static void body_task(gpointer data, G_GNUC_UNUSED gpointer unused)
{
	submitted_body(number_in(data));
}

static void submit_each(size_t count, runtime_body *body)
{
	use_function(body_task);
	submitted_body = body;
	for (size_t i = 0; i < count; i++)
		push(i);
}

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	threads = (int)setup->workers;
	tree_done = g_async_queue_new();
	*offered = (runtime){
		.spawn_empty = spawn_empty,
		.submit_empty = submit_empty,
		.submit_each = submit_each,
		.drain = drain,
		.close = stop,
	};
}
