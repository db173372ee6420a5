#ifndef WP_LIFECYCLE_SHARED_H
#define WP_LIFECYCLE_SHARED_H

#include <workpool/base.h>

/* Whether wpool_shared() returned this pool, which is not NULL. */
bool wp_pool_is_shared(const wpool *pool);

#endif
