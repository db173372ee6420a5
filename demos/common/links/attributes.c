/* networkx's edge lists, which end each line in a Python dictionary: a b {'weight': 3}. */
#include <stdio.h>
#include <stdlib.h>

#include "common/links/parts.h"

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
	text = span_trimmed(text);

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

		return !*rest || *rest == '#' ? 0 : -1;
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

bool find_attribute(struct links *links, const struct table_row *row, char value[ATTRIBUTE_BYTES])
{
	const char *dictionary = table_cell(row, 2).text, *at = dictionary;
	struct entry entry;
	int status = *dictionary ? -1 : 0;

	*value = '\0';
	while (*dictionary == '{' && (status = next_entry(&at, &entry)) > 0)
		if (span_equals(entry.key, links->list.attribute))
			snprintf(value, ATTRIBUTE_BYTES, "%.*s", (int)span_length(entry.value),
				 entry.value.begin);
	return status == 0 ||
	       links_fail(links, row->line,
			  "found '%.40s'; expected attributes such as {'weight': 3}", dictionary);
}

static void add_entry(struct column *keys, size_t *count, struct entry entry)
{
	struct decimal number;
	bool is_number = decimal_parse(entry.value.begin, span_length(entry.value), '.', &number);
	size_t i = 0;

	while (i < *count && !span_equals(entry.key, keys[i].name))
		i++;
	if (i == MAX_KEYS)
		return;
	if (i == *count)
		keys[(*count)++].name = xstrndup(entry.key.begin, span_length(entry.key));
	++*(is_number ? &keys[i].numbers : &keys[i].words);
}

bool choose_dictionary_key(struct head *head)
{
	struct column_choice *choice = &head->links->choice;
	struct column keys[MAX_KEYS] = {0};
	struct entry entry;
	size_t count = 0;
	struct table_row asked = row_of_list(choice->asked ? choice->asked : "");
	struct span wanted = span_of(table_cell(&asked, ROLE_WEIGHT).text);
	const char *name;

	for (size_t i = head->first; i < head->count; i++) {
		const char *at = table_cell(&head->rows[i], 2).text;

		for (bool sound = *at == '{'; sound && next_entry(&at, &entry) > 0;)
			add_entry(keys, &count, entry);
	}
	/* The first lines may all lack the weight. */
	if (!head->is_whole && span_length(wanted) && !span_is_digits(wanted))
		add_entry(keys, &count, (struct entry){wanted, span_of("1")});

	bool sound = choose_attribute(choice, keys, count, &name);

	if (!name && !choice->asked)
		choice->labels[ROLE_WEIGHT] = xstrdup("weight");
	choice->index[ROLE_WEIGHT] = choice->labels[ROLE_WEIGHT] ? 2 : -1;
	head->links->list.attribute = choice->labels[ROLE_WEIGHT];
	for (size_t i = 0; i < count; i++)
		free((char *)keys[i].name);
	free((void *)asked.cells);
	return sound;
}
