#include "os/doorbell.h"

#include <errno.h>
#include <sys/eventfd.h>

int wp_doorbell_open(struct wp_doorbell *bell)
{
	bell->read_fd = bell->write_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	return bell->read_fd < 0 ? -errno : 0;
}
