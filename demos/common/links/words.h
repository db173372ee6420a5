/* The one list of words: what people and programs call the columns and cells of a table of links.
 */
#ifndef COMMON_LINKS_WORDS_H
#define COMMON_LINKS_WORDS_H

#include "common/links/options.h"
#include "common/table/dialect.h"

/* What stands where there is no number. Infinity is sure to mean that there is no link. */
#define INFINITE_WORDS "inf|+inf|infinity|+infinity|∞"
#define GAP_WORDS INFINITE_WORDS "|na|n/a|#n/a|nan|null|none|x|?|-|--|---|–|—"

/* What a title has, and a header seldom. */
#define PROSE_WORDS "in|of|the|for|between|and"

/* What the values of a table are. */
enum measure {
	MEASURE_WEIGHT, /* of a graph's arcs, which may have none */
	MEASURE_TIME,
	MEASURE_RATE
};

/* How surely a name tells a column's role. */
enum likeness {
	UNLIKE = -1, /* it tells that the column is something else, such as an id or a date */
	UNKNOWN,
	VAGUE,       /* "value" */
	LIKELY,      /* "km" for a weight, "node1" for an end */
	CERTAIN = 4, /* "length", "from_node_id" */
};

/* Start with an empty span at the label's start. "latencyMs" is two words, but "GiB" is one. */
bool next_word(struct span *word);

/* Letter case and punctuation do not count. */
bool same_column_name(const char *a, const char *b);

/* One of the likenesses, or one more for the better of two, as "weight" is beside "length". */
int value_likeness(const char *name, enum measure measure);

/* Unless the result is UNKNOWN, it sets the indices of the two ends. */
enum likeness find_ends(const struct table_row *header, int *index);

bool is_index_name(const char *name);

/* Unix time from 1980 to 2100, in seconds down to nanoseconds, or a date such as 20240131. */
bool is_timestamp(struct span text);

/* Whether the name suits a list of vertices: that of the given end, or one such as "node_id". */
bool is_vertex_list_name(const char *name, enum role end);

/* A column that says of each row which way it goes, and the words in which it does. */
struct direction_words {
	const char *names, *both_ways, *backward;
	const char *forward; /* NULL: any other word */
};

/* NULL if the name is of no such column. */
const struct direction_words *direction_words(const char *name);

#endif
