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

/* As they alternate, neither of these finds the descriptor full or empty, so neither can fail. */

/* Only workers ring, and nobody cancels those. */
void wp_notifier_set(struct wp_notifier *notifier)
{
	uint64_t one = 1;
	(void)!write(notifier->write_fd, &one, sizeof one);
}

void wp_notifier_clear(struct wp_notifier *notifier)
{
	uint64_t rings;
	int cancel_state = wp_cancel_defer();
	(void)!read(notifier->read_fd, &rings, sizeof rings);
	wp_cancel_restore(cancel_state);
}
