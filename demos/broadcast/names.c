#include "broadcast/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/table/splitter.h"
#include "common/text.h"

/* The caller frees it. */
static char *key_of(const char *name)
{
	char *key = utf8_repaired(name);

	for (char *at = key; *at; at++)
		*at = (char)tolower(*at & 0xff);
	return key;
}

int name_list_add(struct name_list *names, const char *name)
{
	char *key = key_of(name);

	names->keys = names->keys ? names->keys : names_create();

	int position = (int)names_add_text(names->keys, key, strlen(key));

	free(key);
	names->items = xgrow(names->items, &names->capacity, (size_t)position + 1, sizeof(char *));
	if (position == names->count)
		names->items[names->count++] = xstrdup(name);
	return position;
}

void name_list_add_all(struct name_list *names, const char *list)
{
	struct table_row items = row_of_list(list);

	for (size_t i = 0; i < items.count; i++)
		if (items.cells[i].length)
			name_list_add(names, items.cells[i].text);
	free((void *)items.cells);
}

int name_list_find(const struct name_list *names, const char *name)
{
	if (!names->count)
		return NO_NAME;

	char *key = key_of(name);
	uint32_t position = names_find(names->keys, key, strlen(key));

	free(key);
	return position == NO_VERTEX ? NO_NAME : (int)position;
}

void name_list_free(struct name_list *names)
{
	for (int item = 0; item < names->count; item++)
		free(names->items[item]);
	free(names->items);
	names_free(names->keys);
	*names = (struct name_list){0};
}
