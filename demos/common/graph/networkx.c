/* networkx's edge lists, which end each line in a Python dictionary: a b {'weight': 3}. */
#include <stdlib.h>

#include "common/graph/columns.h"

enum {
	MAX_KEYS = 64 /* among which the weight is looked for */
};

struct entry {
	struct span key, value; /* without quotes */
};

/* The end of a Python expression: the first of `stops` outside quotes and brackets, or NULL. */
static const char *expression_end(const char *at, const char *stops)
{
	char quote = '\0';

	for (size_t depth = 0; *at; at++) {
		if (quote && *at == '\\' && at[1])
			at++;
		else if (quote)
			quote = (char)(*at == quote ? '\0' : quote);
		else if (!depth && strchr(stops, *at))
			return at;
		else if (*at == '\'' || *at == '"')
			quote = *at;
		else if (strchr("([{", *at))
			depth++;
		else if (strchr(")]}", *at) && !depth--)
			break;
	}
	return NULL;
}

/* Without spaces, quotes, or the type that numpy prints: np.float64(2.5). */
static struct span unwrap(struct span text)
{
	text.begin = skip_blanks(text.begin);
	while (text.end > text.begin && is_blank(text.end[-1]))
		text.end--;

	const char *bracket = memchr(text.begin, '(', span_length(text));

	if (span_starts_with(text, "np.") && bracket && text.end[-1] == ')')
		text = (struct span){bracket + 1, text.end - 1};
	if (span_length(text) >= 2 && strchr("'\"", *text.begin) && text.end[-1] == *text.begin)
		text = (struct span){text.begin + 1, text.end - 1};
	return text;
}

/* *at is on the '{' or ',' before an entry. Returns 1, 0 after the last, or -1 for bad text. */
static int next_entry(const char **at, struct entry *entry)
{
	const char *key = **at == '}' ? *at : skip_blanks(*at + 1);

	if (*key == '}') {
		const char *rest = skip_blanks(key + 1);

		return !*rest || starts_comment(*rest) ? 0 : -1;
	}

	const char *colon = expression_end(key, ":");

	*at = colon ? expression_end(colon + 1, ",}") : NULL;
	if (!*at)
		return -1;
	*entry = (struct entry){unwrap((struct span){key, colon}),
				unwrap((struct span){colon + 1, *at})};
	return 1;
}

static bool span_equals(struct span span, const char *text)
{
	return span_length(span) == strlen(text) && memcmp(span.begin, text, strlen(text)) == 0;
}

bool find_attribute(struct reader *reader, const char *dictionary, const char *key,
		    struct span *value)
{
	const char *at = dictionary;
	struct entry entry;
	int status = -1;

	*value = (struct span){0};
	while (*dictionary == '{' && (status = next_entry(&at, &entry)) > 0)
		if (span_equals(entry.key, key))
			*value = entry.value;
	return status == 0 ||
	       reader_fail(reader, "found '%.40s'; expected attributes such as {'weight': 3}",
			   dictionary);
}

bool has_attributes(const struct rows *rows)
{
	for (size_t i = 0; i < rows->sample.count; i++)
		if (rows->sample.rows[i].count > 2)
			return rows->reader->format == GRAPH_NETWORKX ||
			       *rows->sample.rows[i].cells[2].text == '{';
	return rows->reader->format == GRAPH_NETWORKX;
}

static struct column *column_for(struct column *keys, size_t *count, struct span key)
{
	for (size_t i = 0; i < *count; i++)
		if (span_equals(key, keys[i].name))
			return &keys[i];
	if (*count == MAX_KEYS)
		return NULL;
	keys[*count] = (struct column){.name = xstrndup(key.begin, span_length(key))};
	return &keys[(*count)++];
}

static size_t survey_keys(const struct sample *sample, struct column *keys)
{
	struct entry entry;
	size_t count = 0;

	for (size_t i = 0; i < sample->count; i++) {
		const char *at = table_cell(&sample->rows[i], 2).text;

		for (bool sound = *at == '{'; sound && next_entry(&at, &entry) > 0;) {
			struct column *column = column_for(keys, &count, entry.key);
			char *value = xstrndup(entry.value.begin, span_length(entry.value));

			if (column)
				column_add_cell(column, (struct table_cell){value, strlen(value)});
			free(value);
		}
	}
	return count;
}

bool choose_networkx_attribute(struct rows *rows, struct layout *layout)
{
	struct reader *reader = rows->reader;
	struct column keys[MAX_KEYS];
	size_t count = survey_keys(&rows->sample, keys);
	const char *asked = reader->columns.names[ROLE_WEIGHT], *name;

	/* The first lines may all lack the weight. */
	if (!rows->sample.is_whole && (!asked || reader->columns.index[ROLE_WEIGHT] < 0) &&
	    (asked || !count))
		column_for(keys, &count, span_of(asked ? asked : "weight"));
	reader->format = GRAPH_NETWORKX;

	bool sound = choose_attribute(reader, keys, count, &name);

	layout->index[ROLE_TO] = 1;
	layout->index[ROLE_WEIGHT] = name || !reader->columns.given ? 2 : -1;
	if (sound && !name && !reader->columns.given)
		reader->used_columns[ROLE_WEIGHT] = xstrdup("weight");
	layout->attribute = reader->used_columns[ROLE_WEIGHT];
	for (size_t i = 0; i < count; i++)
		free((char *)keys[i].name);
	return sound;
}
