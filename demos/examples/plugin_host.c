/* Loads, uses and unloads the plug-in at the given path. It knows nothing of workpool. */
#include "plugin.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	void *library = dlopen(argc > 1 ? argv[1] : "./plugin.so", RTLD_NOW);
	const struct plugin *plugin = library ? dlsym(library, "plugin") : NULL;
	if (!plugin) {
		fprintf(stderr, "%s\n", dlerror());
		return 1;
	}
	uintptr_t result;
	if (plugin->start() || plugin->compute(30, &result) || plugin->stop())
		return 1;
	printf("fib(30) is %" PRIuPTR "\n", result);
	return dlclose(library);
}
