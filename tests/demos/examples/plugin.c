/* This program does not link the library: it comes and goes with the plug-in. */
#include "../demos/examples/plugin.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

TestSuite(plugin, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

/* On a thread that ends after the unloading, which is when liburcu's destructors run. */
static void *load_use_and_unload(void *unused)
{
	(void)unused;
	uintptr_t result = 0;
	void *library = dlopen(EXAMPLES "plugin.so", RTLD_NOW);
	const struct plugin *plugin = library ? dlsym(library, "plugin") : NULL;
	bool failed = !plugin || plugin->start() || plugin->compute(15, &result) ||
		      plugin->stop() || dlclose(library);
	return failed ? NULL : (void *)result;
}

static void *count_threads(void *count)
{
	*(size_t *)count = count_files("/proc/self/task");
	return NULL;
}

static void *run_thread(void *(*body)(void *), void *arg)
{
	pthread_t thread;
	cr_assert_eq(pthread_create(&thread, NULL, body, arg), 0);
	cr_assert_eq(pthread_join(thread, &arg), 0);
	return arg;
}

Test(plugin, leaves_no_thread_however_often_it_is_unloaded)
{
	/* Counted from a second thread, since a sanitizer starts one of its own with that. */
	size_t with_counter;
	run_thread(count_threads, &with_counter);
	for (int i = 0; i < 200; i++)
		cr_assert_eq((uintptr_t)run_thread(load_use_and_unload, NULL), 610);
	/* A joined thread stays listed for a moment. One that is left would time the test out. */
	while (count_files("/proc/self/task") >= with_counter)
		sched_yield();
	cr_assert_null(dlopen(EXAMPLES "plugin.so", RTLD_NOW | RTLD_NOLOAD));
}
