/* The marks in a template that stand for an item, or for a part of it taken as a path. */
#ifndef FLOW_PLACEHOLDER_H
#define FLOW_PLACEHOLDER_H

#include <stddef.h>

enum placeholder {
	WHOLE_ITEM, /* {}   in/a.txt */
	BARE_PATH,  /* {.}  in/a */
	FILE_NAME,  /* {/}  a.txt */
	BARE_NAME,  /* {/.} a */
	FOLDER,     /* {//} in */
	PLACEHOLDERS
};

/* The length of the placeholder that starts a text, or 0. `which` may be NULL. */
size_t placeholder_at(const char *text, enum placeholder *which);

/* The caller frees it. */
char *placeholder_value(enum placeholder which, const char *item);

#endif
