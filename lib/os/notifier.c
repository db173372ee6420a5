#include "os/notifier.h"

#include "os/cancel.h"

#include <stdint.h>
#include <unistd.h>

void wp_notifier_close(struct wp_notifier *notifier)
{
	int cancel_state = wp_cancel_defer();
	close(notifier->read_fd);
	if (notifier->write_fd != notifier->read_fd)
		close(notifier->write_fd);
	wp_cancel_restore(cancel_state);
}

/* It fails only if the descriptor is full, and then that is readable already. */
void wp_notifier_set(struct wp_notifier *notifier)
{
	uint64_t one = 1;
	int cancel_state = wp_cancel_defer();
	(void)!write(notifier->write_fd, &one, sizeof one);
	wp_cancel_restore(cancel_state);
}

void wp_notifier_clear(struct wp_notifier *notifier)
{
	uint64_t written[16];
	int cancel_state = wp_cancel_defer();
	while (read(notifier->read_fd, written, sizeof written) == sizeof written)
		continue;
	wp_cancel_restore(cancel_state);
}
