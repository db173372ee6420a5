/* A job that computes, then sleeps: flow-job CPU_SECONDS SLEEP_SECONDS */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;
	while ((double)clock() < strtod(argv[1], NULL) * CLOCKS_PER_SEC)
		for (volatile int i = 0; i < 20000; i++)
			continue;
	return usleep((useconds_t)(1e6 * strtod(argv[2], NULL))) != 0;
}
