#include "flow/system/placeholder.h"

#include <string.h>

#include "common/alloc.h"

size_t placeholder_at(const char *text, enum placeholder *which)
{
	static const char *const marks[PLACEHOLDERS] = {"{}", "{.}", "{/}", "{/.}", "{//}"};

	for (enum placeholder i = WHOLE_ITEM; *text == '{' && i < PLACEHOLDERS; i++) {
		if (strncmp(text, marks[i], strlen(marks[i])) != 0)
			continue;
		if (which)
			*which = i;
		return strlen(marks[i]);
	}
	return 0;
}

char *placeholder_value(enum placeholder which, const char *item)
{
	const char *slash = strrchr(item, '/'), *name = slash ? slash + 1 : item;
	const char *start = which == FILE_NAME || which == BARE_NAME ? name : item;
	const char *dot = strrchr(name, '.');

	if (which == FOLDER)
		return slash ? xstrndup(item, slash == item ? 1 : (size_t)(slash - item))
			     : xstrdup(".");
	/* The dots that begin a name, as in .profile, start no extension. */
	if ((which == BARE_PATH || which == BARE_NAME) && dot && dot > name + strspn(name, "."))
		return xstrndup(start, (size_t)(dot - start));
	return xstrdup(start);
}
