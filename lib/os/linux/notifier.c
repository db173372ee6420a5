#include "os/notifier.h"

#include <errno.h>
#include <sys/eventfd.h>

int wp_notifier_open(struct wp_notifier *notifier)
{
	notifier->read_fd = notifier->write_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	return notifier->read_fd < 0 ? -errno : 0;
}
