/* How tasks move along upstream links: in batches between masters, singly between buffers. */
#ifndef WP_QUEUES_UPSTREAM_H
#define WP_QUEUES_UPSTREAM_H

#include "queues/handle.h"

/* Takes one task that has come down the links to this worker, and refills the way behind it. */
bool wp_upstream_draw(struct wp_handle *handle, struct wp_task *task);

/* A master with plenty hands a batch up for its siblings, unless there is plenty there too. */
void wp_upstream_hand_surplus(struct wp_handle *handle, struct wp_run_queue *master);

#endif
