/* What OSMnx, GTFS, GMNS, TNTP, pandas, R and people call the columns of a table of arcs. */
#include <ctype.h>

#include "common/graph/columns.h"

/* The name of an end is a mark of direction, before or after any of these: from_node_id, stop1. */
#define VERTEX_WORDS                                                                             \
	"node|vertex|id|name|code|stop|station|city|town|place|airport|zone|junction|point|bus|" \
	"location|user|item|var|no|v|n"

static const struct {
	const char *marks[2];
	enum likeness likeness;
} directions[] = {
	{{"source|from|src|origin|orig|init", "target|to|dst|destination|dest|tgt|sink|term"},
	 CERTAIN},
	{{"u", "v"}, POSSIBLE},
	{{"start", "end"}, POSSIBLE},
	{{"1", "2"}, POSSIBLE},
	{{"a", "b"}, POSSIBLE},
	{{"i", "j"}, POSSIBLE},
	{{"o", "d"}, POSSIBLE},
};

#define WEIGHT_NAMES "weight|cost|length|distance"
#define SHORT_WEIGHT_NAMES "w|wt|len|min|sec|m|mi|traveltime|freeflowtime|fftt|value"
#define WEIGHT_WORDS                                                                              \
	WEIGHT_NAMES "|weights|costs|dist|time|duration|delay|latency|impedance|price|fare|toll|" \
		     "km|kms|kilometers|kilometres|meters|metres|miles|feet|hours|minutes|"       \
		     "mins|seconds|secs|fftt"
#define OTHER_WORDS                                                                        \
	"id|osmid|key|index|code|type|line|route|year|date|timestamp|stamp|speed|arrival|" \
	"departure|start|end|lat|lon|directed|bidirectional"

enum {
	KEY_BYTES = 64,
	MAX_ENDS_TRIED = 8
};

/* A name's letters, in lower case, and its digits. */
struct key {
	char text[KEY_BYTES];
};

static bool is_significant(char c)
{
	return isalnum((unsigned char)c) || (c & 0x80);
}

static struct key key_of(const char *name)
{
	struct key key = {""};

	for (size_t length = 0; *name && length < KEY_BYTES - 1; name++)
		if (is_significant(*name))
			key.text[length++] = (char)tolower((unsigned char)*name);
	return key;
}

static bool key_is(const char *name, const char *names)
{
	struct key key = key_of(name);

	return column_is_called(span_of(key.text), names);
}

bool same_column_name(const char *a, const char *b)
{
	struct key key = key_of(a);

	return *key.text && strlen(key.text) < KEY_BYTES - 1 ? key_is(b, key.text) : !strcmp(a, b);
}

/* Words end at punctuation, and where a capital follows a small letter. */
static bool has_word(const char *name, const char *words)
{
	for (const char *begin = name, *at = name; *at; at++) {
		if (!is_significant(*at)) {
			begin = at + 1;
		} else if (!is_significant(at[1]) ||
			   (islower((unsigned char)*at) && isupper((unsigned char)at[1]))) {
			if (column_is_called((struct span){begin, at + 1}, words))
				return true;
			begin = at + 1;
		}
	}
	return false;
}

enum likeness weight_likeness(const char *name)
{
	if (key_is(name, WEIGHT_NAMES))
		return CERTAIN;
	if (has_word(name, OTHER_WORDS))
		return UNLIKE;
	return has_word(name, WEIGHT_WORDS) || key_is(name, SHORT_WEIGHT_NAMES) ? POSSIBLE
										: UNKNOWN;
}

bool is_index_name(const char *name)
{
	return key_is(name,
		      "id|index|idx|no|nr|row|rowid|x|1|fid|objectid|edge|edgeid|link|linkid");
}

static bool is_made_of_vertex_words(struct span text)
{
	for (const char *cut = text.begin + 1; cut <= text.end; cut++)
		if (column_is_called((struct span){text.begin, cut}, VERTEX_WORDS) &&
		    is_made_of_vertex_words((struct span){cut, text.end}))
			return true;
	return !span_length(text);
}

/* Whether the name is that of an end with one of these marks. If so, *rest is what else it has. */
static bool is_end(const char *name, const char *marks, struct key *rest)
{
	struct key key = key_of(name);
	size_t size = strlen(key.text);

	for (const char *mark = marks; *mark; mark += *mark == '|') {
		size_t length = strcspn(mark, "|");

		for (int last = 0; last < 2 && length <= size; last++) {
			const char *others = key.text + (last ? 0 : length);

			if (memcmp(key.text + (last ? size - length : 0), mark, length) != 0 ||
			    !is_made_of_vertex_words((struct span){others, others + size - length}))
				continue;
			*rest = (struct key){""};
			memcpy(rest->text, others, size - length);
			return true;
		}
		mark += length;
	}
	return false;
}

bool is_vertex_list_name(const char *name, enum role end)
{
	struct key key = key_of(name), rest;

	return is_end(name, directions[0].marks[end], &rest) ||
	       key_is(name,
		      end == ROLE_FROM ? "sources|origins|start" : "targets|destinations|end") ||
	       key_is(name, "nodes|vertices|osmid") ||
	       (strlen(key.text) > 1 && is_made_of_vertex_words(span_of(key.text)));
}

/* The two names must agree but for their marks, so that from_name is not paired with to_id. */
static bool find_pair(const struct column *columns, size_t count, const char *const *marks,
		      bool bare, int *index)
{
	struct key from_rest, to_rest;

	for (size_t from = 0, tried = 0; from < count && tried < MAX_ENDS_TRIED; from++) {
		if (!is_end(columns[from].name, marks[ROLE_FROM], &from_rest) ||
		    bare != !*from_rest.text)
			continue;
		tried++;
		for (size_t to = 0; to < count; to++) {
			if (to == from || !is_end(columns[to].name, marks[ROLE_TO], &to_rest) ||
			    strcmp(from_rest.text, to_rest.text) != 0)
				continue;
			index[ROLE_FROM] = (int)from;
			index[ROLE_TO] = (int)to;
			return true;
		}
	}
	return false;
}

enum likeness find_ends(const struct column *columns, size_t count, int *index)
{
	for (size_t i = 0; i < COUNT_OF(directions); i++) {
		bool is_position = isdigit((unsigned char)*directions[i].marks[0]);

		if ((!is_position && find_pair(columns, count, directions[i].marks, true, index)) ||
		    find_pair(columns, count, directions[i].marks, false, index))
			return directions[i].likeness;
	}
	return UNKNOWN;
}
