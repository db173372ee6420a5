#include "common/clock.h"

#include <errno.h>
#include <time.h>

double clock_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void clock_sleep_until(double deadline)
{
	const double never = 1e15; /* keeps the conversion to time_t defined */

	if (!(deadline > 0))
		return;
	if (deadline > never)
		deadline = never;
	struct timespec until = {.tv_sec = (time_t)deadline};

	until.tv_nsec = (long)((deadline - (double)until.tv_sec) * 1e9);
	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		continue;
}
