/* Platforms, read from JSON. */
#ifndef FLOW_PLATFORM_H
#define FLOW_PLATFORM_H

#include "flow/model/model.h"

/* "-" is standard input. Bad input fails the program, with its line. */
struct platform read_platform(const char *path);

#endif
