#include "os/barrier.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

bool wp_process_barrier_enable(void)
{
	return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

bool wp_process_barrier(void)
{
	/* The kernel allocates a mask of CPUs, and a lack of memory may pass. */
	for (int tries = 0; tries < 3; tries++) {
		if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
			return true;
		if (errno != ENOMEM)
			break;
	}
	return false;
}
