/* A descriptor for an event loop to watch. It is readable from a set until the next clear. */
#ifndef WP_OS_NOTIFIER_H
#define WP_OS_NOTIFIER_H

struct wp_notifier {
	int read_fd, write_fd;
};

/* Returns 0 or a negative errno value. The descriptors never block, and close on exec. */
int wp_notifier_open(struct wp_notifier *notifier);
void wp_notifier_close(struct wp_notifier *notifier);
void wp_notifier_set(struct wp_notifier *notifier);
void wp_notifier_clear(struct wp_notifier *notifier);

#endif
