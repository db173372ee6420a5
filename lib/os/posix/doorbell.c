#include "os/doorbell.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int wp_doorbell_open(struct wp_doorbell *bell)
{
	int ends[2];
	if (pipe(ends) != 0)
		return -errno;
	for (int i = 0; i < 2; i++) {
		fcntl(ends[i], F_SETFD, FD_CLOEXEC);
		fcntl(ends[i], F_SETFL, O_NONBLOCK);
	}
	*bell = (struct wp_doorbell){.read_fd = ends[0], .write_fd = ends[1]};
	return 0;
}
