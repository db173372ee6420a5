#include "observe/cpu_wait.h"

#include "observe/path.h"
#include "os/thread.h"

#include <errno.h>

static WP_THREAD_LOCAL struct {
	int64_t asked_at;
	uint64_t ready;
} cpu_waits;

/* The system gives only a total, some of which may have come before `since` or after `now`.
 */
uint64_t wp_cpu_wait_between(int64_t since, int64_t now)
{
	if (now - cpu_waits.asked_at < WP_CPU_WAIT_ERROR)
		return 0;
	int users_errno = errno;
	uint64_t before = cpu_waits.ready + wp_less((uint64_t)since, (uint64_t)cpu_waits.asked_at);
	cpu_waits.asked_at = now;
	cpu_waits.ready = wp_thread_ready_time(wp_thread_identify());
	errno = users_errno;
	before += (uint64_t)(wp_now() - now);
	return wp_least(wp_less(cpu_waits.ready, before), wp_less((uint64_t)now, (uint64_t)since));
}
