/* Text that lies within other text, and so need not end in NUL. Any thread may call these. */
#ifndef COMMON_SPAN_H
#define COMMON_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* For "%.*s" in a message. */
#define SHOWN(span) (int)(span_length(span) < 40 ? span_length(span) : 40), (span).begin

struct span {
	const char *begin, *end;
};

static inline size_t span_length(struct span span)
{
	return (size_t)(span.end - span.begin);
}

static inline struct span span_of(const char *text)
{
	return (struct span){text, text + strlen(text)};
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline const char *skip_blanks(const char *at)
{
	while (is_blank(*at))
		at++;
	return at;
}

/* Without the spaces, tabs and no-break spaces at its ends. */
struct span span_trimmed(struct span span);

/* Cut the first line off text that ends in LF. The line has no LF. Returns false at the end. */
bool span_next_line(struct span *text, struct span *line);

/* Whether it is one of choices such as "from|source", and whether it starts so; in any case. */
bool span_is(struct span span, const char *choices);
bool span_starts_with(struct span span, const char *start);

bool span_is_digits(struct span span);

static inline bool word_is(const char *word, const char *choices)
{
	return span_is(span_of(word), choices);
}

#endif
