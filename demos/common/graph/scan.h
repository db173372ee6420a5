/*
 * Fields of the formats whose lines can be parsed in any order. All text is from a textfile, so
 * an LF stops every scan, and eight bytes can be loaded from anywhere.
 */
#ifndef COMMON_GRAPH_SCAN_H
#define COMMON_GRAPH_SCAN_H

#include <endian.h>

#include "common/alloc.h"
#include "common/graph/reader.h"

#define BAD_WEIGHT "the weight is '%.*s'; expected a finite number such as 2.5"

/* Returns NULL, as each scan_ function does after a fault. */
const char *piece_fail(struct piece *piece, const char *format, ...) PRINTF_LIKE(2, 3);

/* A new arc of weight 1 on the current line. */
static ALWAYS_INLINE struct listed_arc *piece_add(struct piece *piece)
{
	if (piece->count == piece->capacity)
		piece->arcs =
			xgrow(piece->arcs, &piece->capacity, piece->count + 1, sizeof *piece->arcs);

	struct listed_arc *arc = &piece->arcs[piece->count++];

	arc->digits = 1;
	arc->places = 0;
	arc->line = piece->lines;
	return arc;
}

static inline struct span field_at(const char *at)
{
	struct span field = {at, at};

	while (!is_blank(*field.end) && *field.end != '\n')
		field.end++;
	return field;
}

static inline const char *line_end(const char *at)
{
	return rawmemchr(at, '\n');
}

/* Store up to `room` of the line's fields, and return how many it has. */
size_t split_fields(struct span line, struct span *fields, size_t room);

/* Set the arc's weight. Returns false if the text is no finite number. */
bool scan_decimal(struct span text, struct listed_arc *arc);

/* Read up to 18 digits. The first eight take no branch, as their number is hard to predict. */
static ALWAYS_INLINE const char *scan_digits(const char *at, uint64_t *value)
{
	uint64_t bytes;

	memcpy(&bytes, at, sizeof bytes);
	bytes = le64toh(bytes) ^ 0x3030303030303030;

	/* The top bit of a byte is set if it is over 9. Carries only spoil later bytes. */
	uint64_t others = ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
	int length = others ? __builtin_ctzll(others) / 8 : 8;

	bytes = length ? bytes << (64 - 8 * length) : 0;
	bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ff;
	bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffff;
	bytes = (bytes * 10000 + (bytes >> 32)) & 0xffffffff;
	if (!others)
		for (; length < 18 && at[length] >= '0' && at[length] <= '9'; length++)
			bytes = 10 * bytes + (uint64_t)(at[length] - '0');
	*value = bytes;
	return at + length;
}

/* From the end of a field to the start of the next, or NULL if the field goes on. */
static ALWAYS_INLINE const char *pass_separator(const char *end)
{
	if (*end == '\n')
		return end;
	return is_blank(*end) ? skip_blanks(end + 1) : NULL;
}

/*
 * The scan_ functions below start at a field or at the line's end, and return the start of the
 * next field or the line's end.
 */
const char *refuse_vertex(struct piece *piece, const char *at, uint32_t vertices);
const char *scan_unusual_weight(struct piece *piece, const char *at, struct listed_arc *arc);

/* An id from 1 to `vertices`, which gives the vertex one below it. */
static ALWAYS_INLINE const char *scan_vertex(struct piece *piece, const char *at, uint32_t vertices,
					     uint64_t *vertex)
{
	uint64_t id;
	const char *next = pass_separator(scan_digits(at, &id));

	*vertex = id - 1;
	return next && id - 1 < vertices ? next : refuse_vertex(piece, at, vertices);
}

static ALWAYS_INLINE const char *scan_weight(struct piece *piece, const char *at,
					     struct listed_arc *arc)
{
	uint64_t digits;
	const char *end = scan_digits(at, &digits), *next = pass_separator(end);

	arc->digits = (int64_t)digits;
	return next && end > at ? next : scan_unusual_weight(piece, at, arc);
}

static inline const char *scan_nothing_more(struct piece *piece, const char *at)
{
	if (*at == '\n')
		return at;

	struct span extra = field_at(at);

	return piece_fail(piece, "found '%.*s'; expected the end of the line", SHOWN(extra));
}

/* Parses a line, and returns its end, or NULL to stop before it. */
typedef const char *scan_line_fn(const void *format, struct piece *piece, const char *at);

static ALWAYS_INLINE void scan_lines(const void *format, struct piece *piece,
				     scan_line_fn *scan_line)
{
	const char *at = piece->text.begin;

	for (const char *end = piece->text.end; at < end; piece->lines++) {
		size_t count = piece->count;
		const char *last = scan_line(format, piece, at);

		if (!last) {
			piece->count = count;
			break;
		}
		at = last + 1;
	}
	piece->rest = at;
}

#endif
