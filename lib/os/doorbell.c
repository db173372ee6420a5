#include "os/doorbell.h"

#include <stdint.h>
#include <unistd.h>

void wp_doorbell_close(struct wp_doorbell *bell)
{
	close(bell->read_fd);
	if (bell->write_fd != bell->read_fd)
		close(bell->write_fd);
}

/* As they alternate, neither of these finds the descriptor full or empty, so neither can fail. */

void wp_doorbell_ring(struct wp_doorbell *bell)
{
	uint64_t one = 1;
	(void)!write(bell->write_fd, &one, sizeof one);
}

void wp_doorbell_hush(struct wp_doorbell *bell)
{
	uint64_t rings;
	(void)!read(bell->read_fd, &rings, sizeof rings);
}
