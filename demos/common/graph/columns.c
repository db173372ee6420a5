/* Which columns of an edge list or a table hold the arcs. */
#include <stdlib.h>
#include <strings.h>

#include "common/alloc.h"
#include "common/graph/names.h"
#include "common/graph/reader.h"
#include "common/table.h"

const char *const usual_column_names[ROLE_COUNT] = {
	[ROLE_FROM] = "source|from",
	[ROLE_TO] = "target|to",
	[ROLE_WEIGHT] = "weight|cost|length|distance",
};

bool column_is_called(struct span text, const char *names)
{
	for (;;) {
		size_t length = strcspn(names, "|");

		if (length == span_length(text) && strncasecmp(names, text.begin, length) == 0)
			return true;
		if (!names[length])
			return false;
		names += length + 1;
	}
}

static bool refuse(const char *text, struct problem *problem)
{
	return problem_at(problem, NULL, 0,
			  "--columns is '%s'; expected FROM,TO or FROM,TO,WEIGHT, as different "
			  "header names or as different positions from 1",
			  text);
}

bool column_choice_parse(struct column_choice *choice, const char *text, struct problem *problem)
{
	int count = 0;

	*choice = (struct column_choice){.given = text != NULL, .index = {0, 1, text ? -1 : 2}};
	for (const char *at = text; at; count++) {
		const char *comma = strchr(at += strspn(at, " "), ',');
		size_t length = comma ? (size_t)(comma - at) : strlen(at);
		uint64_t position;

		while (length && at[length - 1] == ' ')
			length--;
		if (count == ROLE_COUNT || !length)
			return refuse(text, problem);
		choice->names[count] = xstrndup(at, length);
		if (name_to_number(at, length, &position) && position &&
		    position <= TABLE_MAX_COLUMNS)
			choice->index[count] = (int)position - 1;
		else
			choice->by_name = true;
		for (int earlier = 0; earlier < count; earlier++)
			if (strcasecmp(choice->names[earlier], choice->names[count]) == 0)
				return refuse(text, problem);
		at = comma ? comma + 1 : NULL;
	}
	return !text || count >= 2 || refuse(text, problem);
}

void column_choice_free(struct column_choice *choice)
{
	for (int role = 0; role < ROLE_COUNT; role++)
		free(choice->names[role]);
}
