/*
 * A weakening lowers one memory order of the library by one step, or removes a fence or a barrier.
 * Its name is FILE:LINE:FUNCTION:OPERATION:WHAT-IT-LOSES.
 */
#ifndef MODEL_WEAKEN_H
#define MODEL_WEAKEN_H

#include <stdbool.h>

/* One a line. One in a header appears once for each source that uses it. */
void model_list_weakenings(void);

/* Applies those whose name matches a shell pattern. Returns false if there are none. */
bool model_weaken(const char *pattern);

#endif
