/* Edge lists: a line is FROM TO [WEIGHT], split at spaces and tabs, and a vertex is any word. */
#include "common/graph/body.h"
#include "common/graph/columns.h"
#include "common/graph/names.h"

/* Until merge(), an end of an arc is a number, or this with a word's offset in the piece. */
#define WORD (UINT64_C(1) << 63)

enum {
	ARCS_AHEAD = 8 /* whose names are fetched, as most of a look-up is a cache miss */
};

struct edge_list {
	struct layout layout;
	int last; /* of the columns that are read */
};

static ALWAYS_INLINE const char *scan_name(const struct piece *piece, const char *at, uint64_t *key)
{
	const char *end = scan_digits(at, key), *next = pass_separator(end);

	if (next && (*at != '0' || end == at + 1))
		return next;
	*key = WORD | (uint64_t)(at - piece->text.begin);
	return skip_blanks(field_at(at).end);
}

/* Count the fields from `at` on, which follow `fields` others, and return the line's end. */
static const char *check_width(const struct layout *layout, struct piece *piece, const char *at,
			       int fields)
{
	for (; fields <= layout->width && !is_line_end(*at) && !field_starts_comment(at); fields++)
		at = skip_blanks(field_at(at).end);
	if (layout->width && (fields > layout->width ||
			      (layout->has_header && fields > 2 && fields < layout->width)))
		oddity_note(&piece->ragged, 1, piece->lines);
	return line_end(at);
}

static ALWAYS_INLINE const char *scan_line(const void *format, struct piece *piece, const char *at)
{
	const struct edge_list *list = format;
	const struct layout *layout = &list->layout;

	if (starts_comment(*at) || is_line_end(*at)) {
		piece->records += starts_comment(*at);
		return line_end(at);
	}

	struct listed_arc *arc = piece_add(piece);
	int column = 0;

	for (; at && column <= list->last && !is_line_end(*at); column++) {
		if (column == layout->index[ROLE_FROM])
			at = scan_name(piece, at, &arc->tail);
		else if (column == layout->index[ROLE_TO])
			at = scan_name(piece, at, &arc->head);
		else if (column != layout->index[ROLE_WEIGHT])
			at = skip_blanks(field_at(at).end);
		else if (!starts_comment(*at) || !field_starts_comment(at))
			at = scan_weight(piece, at, arc);
		else
			break;
	}
	if (!at)
		return NULL;
	if (column <= layout->index[ROLE_WEIGHT])
		oddity_note(&piece->unweighted, 1, piece->lines);
	if (column <= layout->index[ROLE_FROM] || column <= layout->index[ROLE_TO])
		return piece_fail(piece, "the line ends early; expected two vertices, with spaces "
					 "or tabs between the columns");
	if (is_line_end(*at) && (column == layout->width || column == 2))
		return at;
	return check_width(layout, piece, at, column);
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

static inline void prefetch_vertex(const struct reader *reader, const struct piece *piece,
				   uint64_t key)
{
	if (!(key & WORD)) {
		names_prefetch_number(reader->names, key);
		return;
	}

	struct span word = field_at(piece->text.begin + (key - WORD));

	names_prefetch_text(reader->names, word.begin, span_length(word));
}

static void note_comments(struct reader *reader, const struct piece *piece)
{
	const char *at = piece->text.begin;

	for (size_t line = 0; line < piece->lines; line++, at = next_line(line_end(at)))
		if (starts_comment(*skip_blanks(at)))
			comments_note(reader, field_at(skip_blanks(at)), reader->line + line + 1);
}

static bool merge(struct reader *reader, void *format, struct piece *piece)
{
	size_t ahead = names_outgrow_cache(reader->names) ? ARCS_AHEAD : piece->count;

	(void)format;
	if (piece->records)
		note_comments(reader, piece);
	for (size_t i = 0; i < piece->count; i++) {
		struct listed_arc *arc = &piece->arcs[i];

		if (i + ahead < piece->count) {
			prefetch_vertex(reader, piece, arc[ahead].tail);
			prefetch_vertex(reader, piece, arc[ahead].head);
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
static bool read_count_lines(struct reader *reader, uint64_t *least_arcs)
{
	struct span line, field;
	size_t offset = 0;

	for (int counts = 1; reader_look_ahead(reader, &offset, &line);) {
		uint64_t count;

		if (!span_length(line) || starts_comment(*line.begin))
			continue;
		if (split_fields(line, &field, 1) != 1 || !span_is_digits(field))
			break;
		while (reader->unread.begin < line.end)
			reader_take(reader);
		offset = 0;
		if (!reader_count(reader, field, "vertices or arcs", GRAPH_MAX_ARCS, &count))
			return false;
		*least_arcs = counts++ == 2 ? count : 0;
	}
	return true;
}

/* Whether the first arc holds the counts of the vertices and of the arcs that follow. */
static bool starts_with_counts(const struct reader *reader, const struct table_row *first)
{
	uint32_t vertices = names_count(reader->names);
	uint64_t counts[2];

	for (int i = 0; i < 2; i++)
		if (first->count != 2 ||
		    !name_to_number(first->cells[i].text, first->cells[i].length, &counts[i]))
			return false;
	/* The two counts have become vertices themselves. */
	return vertices > 2 && counts[0] > 2 && counts[0] + 2 >= vertices &&
	       counts[1] == reader->listed - 1;
}

static bool read_arcs(struct rows *rows, uint64_t least_arcs)
{
	struct reader *reader = rows->reader;
	struct edge_list list = {0};
	const struct layout *layout = &list.layout;

	if (!read_layout(rows, &list.layout))
		return false;
	/* These kinds of list are too rare to burden the parallel loop. */
	if (rows->sample.is_quoted || reader->comments.two_sided || layout->edge_words ||
	    reader->format == GRAPH_NETWORKX)
		return read_rows(rows, layout) && reader_check_arc_count(reader, least_arcs);
	for (int role = 0; role < ROLE_COUNT; role++)
		list.last = layout->index[role] > list.last ? layout->index[role] : list.last;
	reader->names = names_create();
	if (!read_body(reader, &(struct body){&list, parse, merge, .least_arcs = least_arcs}))
		return false;
	if (starts_with_counts(reader, &rows->sample.rows[0]))
		reader_remark(reader,
			      "line %zu was read as an arc; if it is a header, start it with #",
			      rows->sample.rows[0].line);
	return true;
}

bool read_edges(struct reader *reader)
{
	uint64_t least_arcs = 0;
	struct rows rows;

	comments_read_declarations(reader);
	if (!read_count_lines(reader, &least_arcs))
		return false;
	rows_open_words(&rows, reader);

	bool sound = is_matrix(&rows) ? read_matrix(&rows) : read_arcs(&rows, least_arcs);

	rows_close(&rows);
	return sound;
}
