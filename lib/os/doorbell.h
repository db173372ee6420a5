/* A descriptor that is readable from a ring until the next hush. Callers alternate the two. */
#ifndef WP_OS_DOORBELL_H
#define WP_OS_DOORBELL_H

struct wp_doorbell {
	int read_fd, write_fd;
};

/* Returns 0 or a negative errno value. The descriptors never block, and close on exec. */
int wp_doorbell_open(struct wp_doorbell *bell);
void wp_doorbell_close(struct wp_doorbell *bell);
void wp_doorbell_ring(struct wp_doorbell *bell);
void wp_doorbell_hush(struct wp_doorbell *bell);

#endif
