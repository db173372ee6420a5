#include "common/links/words.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/alloc.h"

/* The name of an end is a mark of direction, before or after any of these: from_node_id, stop1. */
#define VERTEX_WORDS                                                                             \
	"node|vertex|id|name|code|stop|station|city|town|place|airport|zone|junction|point|bus|" \
	"location|user|item|region|host|site|server|ip|taz|var|no|v|n"

static const struct {
	const char *marks[2];
	enum likeness likeness;
} end_marks[] = {
	{{"source|from|src|origin|orig|init|sender|sending",
	  "target|to|dst|destination|dest|tgt|sink|term|receiver|receiving|recipient"},
	 CERTAIN},
	{{"u", "v"}, LIKELY},
	{{"start", "end"}, LIKELY},
	{{"1", "2"}, LIKELY},
	{{"a", "b"}, LIKELY},
	{{"i", "j"}, LIKELY},
	{{"o", "d"}, LIKELY},
};

#define WEIGHT_NAMES "weight|cost|length|distance"
#define SHORT_NAMES "w|wt|len|min|sec|m|mi|traveltime|freeflowtime"
#define LATENCY_WORDS "latency|latencies|rtt|delay|delays|ping"
#define TIME_WORDS "time|times|duration|durations|cost|weight"
#define WEIGHT_WORDS                                                                              \
	WEIGHT_NAMES "|" LATENCY_WORDS "|" TIME_WORDS "|weights|costs|dist|impedance|price|fare|" \
		     "toll|km|kms|kilometers|kilometres|meters|metres|miles|feet|hours|minutes|"  \
		     "mins|seconds|secs|ms|fftt"
#define BANDWIDTH_WORDS "bandwidth|bandwidths|bw|throughput|goodput|bitrate"
#define RATE_WORDS "rate|rates|speed|speeds|capacity|mbit|gbit"
#define OTHER_WORDS                                                                            \
	"id|osmid|key|index|code|type|line|route|year|date|timestamp|stamp|arrival|departure|" \
	"start|end|lat|lon|lng|latitude|longitude|jitter"

#define YES "true|1|1.0|yes|y"
#define NO "false|0|0.0|no|n"

static const struct direction_words directions[] = {
	{"bidirectional|isbidirectional|bidirected|bidir|twoway|istwoway|bothways|bothdirections|"
	 "reversible|undirected|symmetric",
	 YES, NULL, NO "|"},
	{"directed|isdirected", NO, NULL, YES "|"},
	{"oneway|isoneway|unidirectional", NO "||b|both|reversible|alternating", "-1|reverse|tf",
	 YES "|ft"},
	{"type|direction|dir",
	 "undirected|mutual|both|bidirectional|two-way|two way|twoway|both ways|<->", NULL, NULL},
};

enum {
	KEY_BYTES = 64,
	MAX_NAMES_TRIED = 256 /* for the ends; the top of a matrix may have thousands */
};

/* A name's letters, in lower case, and its digits. */
struct key {
	char text[KEY_BYTES];
};

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || (c & 0x80);
}

bool next_word(struct span *word)
{
	const char *at = word->end;

	while (*at && !is_in_word(*at))
		at++;
	for (word->begin = at; is_in_word(*at) || *at == '\''; at++)
		if (at - word->begin >= 2 && isupper(*at & 0xff) && islower(at[-1] & 0xff) &&
		    islower(at[-2] & 0xff))
			break;
	word->end = at;
	return span_length(*word);
}

static bool has_word(const char *name, const char *words)
{
	for (struct span word = {name, name}; next_word(&word);)
		if (span_is(word, words))
			return true;
	return false;
}

static struct key key_of(const char *name)
{
	struct key key = {""};

	for (size_t length = 0; *name && length < KEY_BYTES - 1; name++)
		if (is_in_word(*name))
			key.text[length++] = (char)tolower((unsigned char)*name);
	return key;
}

static bool key_is(const char *name, const char *names)
{
	struct key key = key_of(name);

	return word_is(key.text, names);
}

bool same_column_name(const char *a, const char *b)
{
	struct key key = key_of(a);

	return *key.text && strlen(key.text) < KEY_BYTES - 1 ? key_is(b, key.text) : !strcmp(a, b);
}

const struct direction_words *direction_words(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(directions); i++)
		if (key_is(name, directions[i].names))
			return &directions[i];
	return NULL;
}

int value_likeness(const char *name, enum measure measure)
{
	if (measure == MEASURE_WEIGHT && key_is(name, WEIGHT_NAMES))
		return CERTAIN + key_is(name, "weight");
	if (measure != MEASURE_WEIGHT &&
	    has_word(name, measure == MEASURE_TIME ? LATENCY_WORDS : BANDWIDTH_WORDS))
		return CERTAIN + has_word(name, "avg|average|mean|median|p50");
	if (has_word(name, OTHER_WORDS) || direction_words(name))
		return UNLIKE;
	if (measure == MEASURE_WEIGHT &&
	    (has_word(name, WEIGHT_WORDS) || key_is(name, SHORT_NAMES)))
		return has_word(name, "speed|limit") ? UNLIKE : LIKELY;
	if (has_word(name, measure == MEASURE_RATE ? RATE_WORDS : TIME_WORDS))
		return LIKELY;
	if (has_word(name, measure == MEASURE_WEIGHT ? "speed"
			   : measure == MEASURE_TIME ? BANDWIDTH_WORDS "|" RATE_WORDS
						     : LATENCY_WORDS "|" TIME_WORDS))
		return UNLIKE;
	return key_is(name, "value") ? VAGUE : UNKNOWN;
}

bool is_index_name(const char *name)
{
	return key_is(name,
		      "id|index|idx|no|nr|row|rowid|x|1|fid|objectid|edge|edgeid|link|linkid");
}

static bool is_made_of_vertex_words(struct span text)
{
	for (const char *cut = text.begin + 1; cut <= text.end; cut++)
		if (span_is((struct span){text.begin, cut}, VERTEX_WORDS) &&
		    is_made_of_vertex_words((struct span){cut, text.end}))
			return true;
	return !span_length(text);
}

/*
 * How well the name suits an end with one of these marks: 3 for the bare mark, 2 with vertex words,
 * 1 with other words, which *rest holds, and else 0.
 */
static int rate_end(const char *name, const char *marks, struct key *rest)
{
	struct key key = key_of(name);
	size_t size = strlen(key.text), longest = 0;
	int best = 0;

	for (size_t length; *marks; marks += length + (marks[length] == '|')) {
		length = strcspn(marks, "|");
		for (int last = 0; last < 2 && length <= size; last++) {
			struct key others = {""};

			if (memcmp(key.text + (last ? size - length : 0), marks, length) != 0)
				continue;
			memcpy(others.text, key.text + (last ? 0 : length), size - length);

			int rating = !*others.text
					     ? 3
					     : 1 + is_made_of_vertex_words(span_of(others.text));

			if (rating > best || (rating == best && length > longest)) {
				best = rating;
				longest = length;
				*rest = others;
			}
		}
	}
	/* Not from_lat or start_time, and not the numbers that pandas gives to columns. */
	if (best == 1 && (strlen(rest->text) < 3 || value_likeness(rest->text, MEASURE_WEIGHT)))
		return 0;
	return best == 3 && isdigit(*key.text & 0xff) ? 0 : best;
}

bool is_vertex_list_name(const char *name, enum role end)
{
	struct key key = key_of(name), rest;

	return rate_end(name, end_marks[0].marks[end], &rest) > 1 ||
	       key_is(name,
		      end == ROLE_FROM ? "sources|origins|start" : "targets|destinations|end") ||
	       key_is(name, "nodes|vertices|osmid") ||
	       (strlen(key.text) > 1 && is_made_of_vertex_words(span_of(key.text)));
}

/* Names that agree but for their marks come first, so that from_name is not paired with to_id. */
static int find_pair(const struct table_row *header, const char *const *marks, bool must_agree,
		     int *index)
{
	struct key from_rest, to_rest;
	int best = 0,
	    count = header->count < MAX_NAMES_TRIED ? (int)header->count : MAX_NAMES_TRIED;

	for (int from = 0; from < count; from++) {
		int own = rate_end(header->cells[from].text, marks[ROLE_FROM], &from_rest);

		for (int to = 0; own && to < count; to++) {
			int other = rate_end(header->cells[to].text, marks[ROLE_TO], &to_rest);
			bool agree = other && strcmp(from_rest.text, to_rest.text) == 0;
			int score = agree ? 4 * own : !must_agree && own > 1 && other > 1 ? 6 : 0;

			score += score && own == 3 && abs(to - from) == 1;
			if (to != from && score > best) {
				best = score;
				index[ROLE_FROM] = from;
				index[ROLE_TO] = to;
			}
		}
	}
	return best;
}

enum likeness find_ends(const struct table_row *header, int *index)
{
	for (size_t i = 0; i < COUNT_OF(end_marks); i++)
		if (find_pair(header, end_marks[i].marks, i > 0, index))
			return end_marks[i].likeness;
	return UNKNOWN;
}

bool is_timestamp(struct span text)
{
	struct decimal number;

	if (!decimal_parse(text.begin, span_length(text), '.', &number))
		return false;

	int64_t month = number.digits / 100 % 100, day = number.digits % 100;

	if (span_length(text) == 8 && number.digits > 19000000 && number.digits < 21000000)
		return month <= 12 && day >= 1 && day <= 31;
	for (int unit = 0; unit < 3 && number.value > 4.1e9; unit++)
		number.value /= 1000;
	return number.value > 3.15e8 && number.value <= 4.1e9;
}
