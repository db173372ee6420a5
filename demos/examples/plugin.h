/* What a host finds under the name "plugin". Each call returns 0 or an error. */
#ifndef PLUGIN_H
#define PLUGIN_H

#include <stdint.h>

struct plugin {
	int (*start)(void);
	int (*compute)(uintptr_t n, uintptr_t *result);
	int (*stop)(void);
};

#endif
