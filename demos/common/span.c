#include "common/span.h"

#include <strings.h>

#define NO_BREAK_SPACE "\xc2\xa0"

struct span span_trimmed(struct span span)
{
	for (size_t length; (length = span_length(span));) {
		if (is_blank(*span.begin))
			span.begin++;
		else if (is_blank(span.end[-1]))
			span.end--;
		else if (length >= 2 && memcmp(span.begin, NO_BREAK_SPACE, 2) == 0)
			span.begin += 2;
		else if (length >= 2 && memcmp(span.end - 2, NO_BREAK_SPACE, 2) == 0)
			span.end -= 2;
		else
			break;
	}
	return span;
}

bool span_next_line(struct span *text, struct span *line)
{
	if (text->begin == text->end)
		return false;
	*line = (struct span){text->begin, rawmemchr(text->begin, '\n')};
	text->begin = line->end + 1;
	return true;
}

bool span_is(struct span span, const char *choices)
{
	do {
		size_t length = (size_t)(strchrnul(choices, '|') - choices);

		if (length == span_length(span) && strncasecmp(choices, span.begin, length) == 0)
			return true;
		choices += length;
	} while (*choices++);
	return false;
}

bool span_starts_with(struct span span, const char *start)
{
	return span_length(span) >= strlen(start) &&
	       strncasecmp(span.begin, start, strlen(start)) == 0;
}

bool span_is_digits(struct span span)
{
	for (const char *at = span.begin; at < span.end; at++)
		if (*at < '0' || *at > '9')
			return false;
	return span.begin < span.end;
}
