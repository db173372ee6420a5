/* POSIX has no process-wide barrier, so pools fence on both sides of each handshake. */
#include "os/barrier.h"

bool wp_process_barrier_enable(void)
{
	return false;
}

bool wp_process_barrier(void)
{
	return false;
}
