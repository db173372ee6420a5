#include "common/graph/scan.h"

#include <stdarg.h>
#include <stdio.h>

const char *piece_fail(struct piece *piece, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(piece->fault, sizeof piece->fault, format, arguments);
	va_end(arguments);
	return NULL;
}

size_t split_fields(struct span line, struct span *fields, size_t room)
{
	size_t count = 0;

	for (const char *at = skip_blanks(line.begin); at < line.end; count++) {
		struct span field = field_at(at);

		if (count < room)
			fields[count] = field;
		at = skip_blanks(field.end);
	}
	return count;
}

const char *refuse_vertex(struct piece *piece, const char *at, uint32_t vertices)
{
	struct span field = field_at(at);

	if (*at == '\n')
		return piece_fail(piece, "the line ends early; expected a vertex from 1 to %u",
				  vertices);
	return piece_fail(piece, "found '%.*s'; expected a vertex from 1 to %u", SHOWN(field),
			  vertices);
}

/* Such as -7 or 12.50, without the general parser's work for the nearest double. */
static const char *scan_short_decimal(const char *at, struct listed_arc *arc)
{
	const char *start = at + (*at == '-');
	uint64_t digits;
	const char *end = scan_digits(start, &digits);
	int places = 0;

	if (end == start)
		return NULL;
	if (*end == '.')
		for (end++; *end >= '0' && *end <= '9' && end - start <= 18; end++, places++)
			digits = 10 * digits + (uint64_t)(*end - '0');
	for (; places && digits % 10 == 0; places--)
		digits /= 10;
	arc->digits = start > at ? -(int64_t)digits : (int64_t)digits;
	arc->places = places;
	return end;
}

bool scan_decimal(struct span text, struct listed_arc *arc)
{
	struct decimal number;

	if (scan_short_decimal(text.begin, arc) == text.end)
		return true;
	if (!decimal_parse(text.begin, span_length(text), '.', &number))
		return false;
	arc_set_weight(arc, &number);
	return true;
}

const char *scan_unusual_weight(struct piece *piece, const char *at, struct listed_arc *arc)
{
	const char *end = scan_short_decimal(at, arc);

	if (end && pass_separator(end))
		return pass_separator(end);
	if (*at == '\n')
		return piece_fail(piece, "the line ends early; expected a weight");

	struct span field = field_at(at);

	return scan_decimal(field, arc) ? skip_blanks(field.end)
					: piece_fail(piece, BAD_WEIGHT, SHOWN(field));
}
