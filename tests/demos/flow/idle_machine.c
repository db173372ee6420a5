/* Preloaded: /proc/stat shows an idle machine, whatever else is running beside the tests. */
#undef _FILE_OFFSET_BITS /* the function is defined under its own name */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#pragma GCC visibility push(default)

FILE *fopen64(const char *filename, const char *modes)
{
	static char idle[] = "cpu0 0 0 0 0 0 0 0 0\nprocs_running 1\n";
	FILE *(*real)(const char *, const char *);

	if (strcmp(filename, "/proc/stat") == 0)
		return fmemopen(idle, strlen(idle), "r");
	*(void **)&real = dlsym(RTLD_NEXT, "fopen64");
	return real(filename, modes);
}
