#include "os/notifier.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int wp_notifier_open(struct wp_notifier *notifier)
{
	int ends[2];
	if (pipe(ends) != 0)
		return -errno;
	for (int i = 0; i < 2; i++) {
		fcntl(ends[i], F_SETFD, FD_CLOEXEC);
		fcntl(ends[i], F_SETFL, O_NONBLOCK);
	}
	*notifier = (struct wp_notifier){.read_fd = ends[0], .write_fd = ends[1]};
	return 0;
}
