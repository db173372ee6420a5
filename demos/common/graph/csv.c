/* Tables with an arc to a row. A quoted cell may span lines, so one thread reads them. */
#include "common/graph/columns.h"
#include "common/graph/names.h"

/* Tells the second side of a bipartite graph from the first, as each is numbered from 1. */
#define RIGHT_SIDE "right:"

static bool read_vertex(struct rows *rows, const struct table_row *row, int index, bool is_right,
			uint32_t *vertex)
{
	struct reader *reader = rows->reader;
	struct span name = cell_span(row, index);
	char marked[64] = RIGHT_SIDE;

	if (!span_length(name))
		return reader_fail(reader, "column %d is empty; expected a vertex", index + 1);
	if (!is_right)
		return reader_vertex_name(reader, name, vertex);
	if (span_length(name) >= sizeof marked - sizeof RIGHT_SIDE)
		return reader_fail(reader, "found '%.*s...'; expected the id of a vertex",
				   SHOWN(name));
	memcpy(marked + strlen(RIGHT_SIDE), name.begin, span_length(name));
	return reader_vertex_name(reader, span_of(marked), vertex);
}

static bool read_arc(struct rows *rows, const struct layout *layout, const struct table_row *row)
{
	struct reader *reader = rows->reader;
	int index = layout->index[ROLE_WEIGHT];
	struct span written = cell_span(row, index);
	bool has_weight = span_length(written);
	struct decimal weight;
	uint32_t tail = 0, head = 0;

	if (!read_vertex(rows, row, layout->index[ROLE_FROM], false, &tail) ||
	    !read_vertex(rows, row, layout->index[ROLE_TO], reader->comments.two_sided, &head))
		return false;
	if (layout->width && row_width(row) > (size_t)layout->width)
		oddity_note(&reader->ragged, 1, row->line);
	if (has_weight && layout->attribute) {
		if (!find_attribute(reader, written.begin, layout->attribute, &written))
			return false;
		has_weight = written.begin;
		if (has_weight && !reader_weight(reader, written, &weight))
			return false;
	} else if (has_weight && !rows_weight(rows, row, index, &weight)) {
		return false;
	}
	return reader_add_arc(
		reader, tail, head, has_weight ? &weight : NULL,
		layout->edge_words &&
			column_is_called(cell_span(row, layout->edge_column), layout->edge_words));
}

bool read_rows(struct rows *rows, const struct layout *layout)
{
	struct table_row row;
	int status;

	if (rows->reader->comments.two_sided)
		reader_remark(rows->reader,
			      "the graph has two sides, each numbered from 1, so those "
			      "of the second are called " RIGHT_SIDE "1 and so on");
	rows->reader->names = names_create();
	while ((status = rows_next(rows, &row)) > 0)
		if (!read_arc(rows, layout, &row))
			return false;
	return status == 0;
}

bool read_csv(struct reader *reader)
{
	struct rows rows;
	struct layout layout;

	comments_read_declarations(reader);

	bool sound = rows_open_table(&rows, reader) &&
		     (is_matrix(&rows) ? read_matrix(&rows)
				       : read_layout(&rows, &layout) && read_rows(&rows, &layout));

	rows_close(&rows);
	return sound;
}
