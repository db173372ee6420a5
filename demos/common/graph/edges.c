/* Edge lists: a line is FROM TO [WEIGHT], split at spaces and tabs, and a vertex is any word. */
#include "common/graph/body.h"
#include "common/graph/names.h"

#define COMMENTS "#%"

/* Until settle(), an end of an arc is a number, or this with a word's offset in the piece. */
#define WORD (UINT64_C(1) << 63)

enum {
	ARCS_AHEAD = 8 /* whose names are fetched, as most of a look-up is a cache miss */
};

struct layout {
	int index[ROLE_COUNT];
	int last;
};

static ALWAYS_INLINE const char *scan_name(const struct piece *piece, const char *at, uint64_t *key)
{
	const char *end = scan_digits(at, key), *next = pass_separator(end);

	if (next && (*at != '0' || end == at + 1))
		return next;
	*key = WORD | (uint64_t)(at - piece->text.begin);
	return skip_blanks(field_at(at).end);
}

static inline bool starts_comment(char c)
{
	return c == '#' || c == '%';
}

/* A spreadsheet writes these in place of a number. Taken for a comment, each would weigh 1. */
static bool is_failed_formula(const char *at)
{
	return column_is_called(field_at(at), "#N/A|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!");
}

static ALWAYS_INLINE const char *scan_line(const void *format, struct piece *piece, const char *at)
{
	const struct layout *layout = format;

	if (starts_comment(*at) || is_line_end(*at))
		return line_end(at);

	struct listed_arc *arc = piece_add(piece);
	int column = 0;

	for (; at && column <= layout->last && !is_line_end(*at); column++) {
		if (column == layout->index[ROLE_FROM])
			at = scan_name(piece, at, &arc->tail);
		else if (column == layout->index[ROLE_TO])
			at = scan_name(piece, at, &arc->head);
		else if (column != layout->index[ROLE_WEIGHT])
			at = skip_blanks(field_at(at).end);
		else if (!starts_comment(*at) || is_failed_formula(at))
			at = scan_weight(piece, at, arc);
		else
			break;
	}
	if (column <= layout->index[ROLE_WEIGHT] && !piece->unweighted++)
		piece->first_unweighted_line = piece->lines;
	if (at && (column <= layout->index[ROLE_FROM] || column <= layout->index[ROLE_TO]))
		return piece_fail(piece, "the line ends early; expected two vertices, with spaces "
					 "or tabs between the columns");
	return at ? line_end(at) : NULL;
}

static void parse(const void *format, struct piece *piece)
{
	scan_lines(format, piece, scan_line);
}

static inline uint32_t number_vertex(struct reader *reader, const struct piece *piece, uint64_t key)
{
	if (!(key & WORD))
		return names_add_number(reader->names, key);

	struct span word = field_at(piece->text.begin + (key - WORD));

	return names_add_text(reader->names, word.begin, span_length(word));
}

static inline void expect_vertex(const struct reader *reader, const struct piece *piece,
				 uint64_t key)
{
	if (!(key & WORD)) {
		names_expect_number(reader->names, key);
		return;
	}

	struct span word = field_at(piece->text.begin + (key - WORD));

	names_expect_text(reader->names, word.begin, span_length(word));
}

static bool settle(struct reader *reader, void *format, struct piece *piece)
{
	size_t ahead = names_outgrow_cache(reader->names) ? ARCS_AHEAD : piece->count;

	(void)format;
	reader_note_unweighted(reader, piece->unweighted,
			       reader->line + piece->first_unweighted_line + 1);
	for (size_t i = 0; i < piece->count; i++) {
		struct listed_arc *arc = &piece->arcs[i];

		if (i + ahead < piece->count) {
			expect_vertex(reader, piece, arc[ahead].tail);
			expect_vertex(reader, piece, arc[ahead].head);
		}
		arc->tail = number_vertex(reader, piece, arc->tail);
		arc->head = number_vertex(reader, piece, arc->head);
		if (arc->tail == NO_VERTEX || arc->head == NO_VERTEX) {
			reader->line += arc->line + 1;
			return reader_refuse_name(reader);
		}
	}
	return true;
}

/* One such line may count vertices or arcs. Of two, the second counts the arcs. */
static bool read_count_lines(struct reader *reader, struct body *body)
{
	struct span line, field;

	for (int counts = 1; reader_peek(reader, COMMENTS, &line); counts++) {
		uint64_t count;

		if (split_fields(line, &field, 1) != 1 || !span_is_digits(field))
			break;
		reader_take(reader);
		if (!reader_count(reader, field, "vertices or arcs", GRAPH_MAX_ARCS, &count))
			return false;
		body->least_arcs = counts == 2 ? count : 0;
	}
	return true;
}

static int find_column(struct span line, const char *names)
{
	int column = 0;

	for (const char *at = skip_blanks(line.begin); names && at < line.end; column++) {
		struct span field = field_at(at);

		if (column_is_called(field, names))
			return column;
		at = skip_blanks(field.end);
	}
	return -1;
}

/* "source target 5" is an arc, not a header. */
static bool is_usual_header(struct span line, const int *found)
{
	struct span fields[3];

	return found[ROLE_FROM] >= 0 && found[ROLE_TO] >= 0 &&
	       (split_fields(line, fields, 3) < 3 || !span_is_number(fields[2]));
}

static bool read_header(struct reader *reader, struct layout *layout)
{
	const struct column_choice *choice = &reader->columns;
	struct span line;
	int found[ROLE_COUNT];

	memcpy(layout->index, choice->index, sizeof layout->index);
	if (!reader_peek(reader, COMMENTS, &line))
		return true;
	for (int role = 0; role < ROLE_COUNT; role++)
		found[role] = find_column(line, choice->by_name ? choice->names[role]
								: usual_column_names[role]);
	if (!choice->by_name && !is_usual_header(line, found))
		return true;
	reader_take(reader);
	for (int role = 0; role < ROLE_COUNT && choice->by_name; role++)
		if (choice->names[role] && found[role] < 0)
			return reader_fail(
				reader,
				"the header has no column '%s'; expected those of --columns",
				choice->names[role]);
	if (!choice->given && found[ROLE_WEIGHT] < 0 && found[ROLE_FROM] + found[ROLE_TO] == 1)
		found[ROLE_WEIGHT] = 2;
	if (choice->by_name || !choice->given)
		memcpy(layout->index, found, sizeof found);
	return true;
}

/* The first arc's line, if it has just two fields: it may have been meant as a header. */
struct opening {
	size_t line; /* or 0 */
	bool is_number[2];
	uint64_t numbers[2];
};

static struct opening note_opening(struct reader *reader)
{
	struct opening opening = {0};
	struct span line, fields[2];

	if (!reader_peek(reader, COMMENTS, &line) || split_fields(line, fields, 2) != 2)
		return opening;
	opening.line = reader->line + 1;
	for (int i = 0; i < 2; i++)
		opening.is_number[i] = name_to_number(fields[i].begin, span_length(fields[i]),
						      &opening.numbers[i]);
	return opening;
}

/* Two words above numbers alone, or the counts of the vertices and arcs that follow. */
static bool resembles_header(const struct reader *reader, struct opening opening)
{
	uint32_t vertices = names_count(reader->names);

	if (!opening.line || opening.is_number[0] != opening.is_number[1] || vertices <= 2)
		return false;
	if (!opening.is_number[0])
		return names_are_numbers(reader->names, 2);
	/* The two counts have become vertices themselves. */
	return opening.numbers[0] > 2 && opening.numbers[0] + 2 >= vertices &&
	       opening.numbers[1] == reader->listed - 1;
}

bool read_edges(struct reader *reader)
{
	struct layout layout = {0};
	struct body body = {.format = &layout, .parse = parse, .settle = settle};

	reader->names = names_create();
	if (!read_count_lines(reader, &body) || !read_header(reader, &layout))
		return false;
	for (int role = 0; role < ROLE_COUNT; role++)
		layout.last = layout.index[role] > layout.last ? layout.index[role] : layout.last;

	struct opening opening = note_opening(reader);

	if (!read_body(reader, &body))
		return false;
	if (resembles_header(reader, opening))
		reader_remark(reader,
			      "line %zu was read as an arc; if it is a header, start it with #",
			      opening.line);
	return true;
}
