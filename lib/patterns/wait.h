#ifndef WP_PATTERNS_WAIT_H
#define WP_PATTERNS_WAIT_H

#include <workpool/group.h>

/* The waiting half of wpool_group_destroy(), with its errors. */
int wp_group_drain(wpool_group *group);

#endif
