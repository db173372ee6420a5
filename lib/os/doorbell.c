#include "os/doorbell.h"

#include "os/cancel.h"

#include <stdint.h>
#include <unistd.h>

void wp_doorbell_close(struct wp_doorbell *bell)
{
	int cancel_state = wp_cancel_defer();
	close(bell->read_fd);
	if (bell->write_fd != bell->read_fd)
		close(bell->write_fd);
	wp_cancel_restore(cancel_state);
}

/* As they alternate, neither of these finds the descriptor full or empty, so neither can fail. */

/* Only workers ring, and nobody cancels those. */
void wp_doorbell_ring(struct wp_doorbell *bell)
{
	uint64_t one = 1;
	(void)!write(bell->write_fd, &one, sizeof one);
}

void wp_doorbell_hush(struct wp_doorbell *bell)
{
	uint64_t rings;
	int cancel_state = wp_cancel_defer();
	(void)!read(bell->read_fd, &rings, sizeof rings);
	wp_cancel_restore(cancel_state);
}
