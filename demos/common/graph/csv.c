/* Tables with an arc to a row. A quoted cell may span lines, so one thread reads them. */
#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/names.h"
#include "common/graph/reader.h"
#include "common/table.h"

enum {
	BATCH_ARCS = 4096
};

struct sheet {
	struct reader *reader;
	struct table *table;
	int index[ROLE_COUNT];
	size_t rows;
	size_t doubted_line; /* of two words above numbers, which were taken for a header; or 0 */
	struct listed_arc *batch;
	size_t count;
};

static ssize_t supply_bytes(void *context, char *buffer, size_t size, struct problem *problem)
{
	struct reader *reader = context;

	(void)problem;
	if (!reader_refill(reader))
		return 0;
	size = size < span_length(reader->unread) ? size : span_length(reader->unread);
	memcpy(buffer, reader->unread.begin, size);
	reader->unread.begin += size;
	return (ssize_t)size;
}

static void store_batch(struct sheet *sheet)
{
	struct arc_list *list = &sheet->reader->arcs;

	arc_list_store(list, arc_list_extend(list, 1), sheet->batch, sheet->count);
	sheet->count = 0;
}

static bool read_vertex(struct sheet *sheet, const struct table_row *row, enum role role,
			uint64_t *vertex)
{
	struct reader *reader = sheet->reader;
	struct table_cell cell = table_cell(row, sheet->index[role]);

	if (!cell.length)
		return reader_fail(reader, "column %d is empty; expected a vertex",
				   sheet->index[role] + 1);
	*vertex = names_add_text(reader->names, cell.text, cell.length);
	return *vertex != NO_VERTEX || reader_refuse_name(reader);
}

static bool read_arc(struct sheet *sheet, const struct table_row *row)
{
	struct reader *reader = sheet->reader;
	struct listed_arc *arc = &sheet->batch[sheet->count++];
	struct decimal weight = {.digits = 1, .exact = true};
	int weight_index = sheet->index[ROLE_WEIGHT];

	reader->line = row->line;
	if (reader->listed++ == reader_arc_limit(reader))
		return reader_fail(reader, "too many arcs; the limit is %zu",
				   (size_t)reader_arc_limit(reader));
	if (reader->listed == 1 && reader->columns.given && !reader->columns.by_name &&
	    weight_index >= (int)row->count)
		return reader_fail(reader, "--columns asks for column %d; the row has %zu",
				   weight_index + 1, row->count);
	if (!read_vertex(sheet, row, ROLE_FROM, &arc->tail) ||
	    !read_vertex(sheet, row, ROLE_TO, &arc->head))
		return false;
	if (!table_cell(row, weight_index).length)
		reader_note_unweighted(reader, 1, row->line);
	else if (!table_number(sheet->table, row, weight_index, "the weight", &weight,
			       reader->problem))
		return false;
	arc_set_weight(arc, &weight);
	if (sheet->count == BATCH_ARCS)
		store_batch(sheet);
	return true;
}

static bool is_word(const struct table_row *row, int index)
{
	return table_cell(row, index).length && !table_is_number(table_cell(row, index));
}

static bool cell_is_called(const struct table_row *row, int index, const char *names)
{
	struct table_cell cell = table_cell(row, index);

	return column_is_called((struct span){cell.text, cell.text + cell.length}, names);
}

/* Under a header that names the vertices' columns but not the weight's. */
static void look_for_weight(struct sheet *sheet, const struct table_row *first_row)
{
	const struct table_row *header = table_header(sheet->table);

	if (header->count < 3)
		return;
	if (sheet->index[ROLE_FROM] + sheet->index[ROLE_TO] == 1 && !is_word(first_row, 2)) {
		sheet->index[ROLE_WEIGHT] = 2;
		reader_remark(sheet->reader,
			      "the weights are from column '%s'; --columns picks another",
			      header->cells[2].text);
	} else {
		reader_remark(sheet->reader, "no column is called weight, cost, length or "
					     "distance, so each weight is 1; --columns picks one");
	}
}

/* Whether the first row of a table without the usual names is a header all the same. */
static bool take_unusual_header(struct sheet *sheet, const struct table_row *row)
{
	int *index = sheet->index;

	if (cell_is_called(row, index[ROLE_WEIGHT], "nan|inf|-inf|+inf|infinity|-infinity"))
		return false;
	if (!is_word(row, index[ROLE_FROM]) || !is_word(row, index[ROLE_TO]) ||
	    table_is_number(table_cell(row, index[ROLE_WEIGHT])))
		return false;
	for (int i = 0; !sheet->reader->columns.given && (size_t)i < row->count; i++) {
		if (!cell_is_called(row, i, usual_column_names[ROLE_WEIGHT]))
			continue;
		index[ROLE_FROM] = i == 0;
		index[ROLE_TO] = i <= 1 ? 2 : 1;
		index[ROLE_WEIGHT] = i;
		return true;
	}
	return is_word(row, index[ROLE_WEIGHT]) ||
	       (cell_is_called(row, index[ROLE_FROM], "src|origin") &&
		cell_is_called(row, index[ROLE_TO], "dst|dest|destination"));
}

/* Two words with no weight beside them are a header if only numbered vertices follow. */
static void doubt_first_row(struct sheet *sheet, const struct table_row *second_row)
{
	struct reader *reader = sheet->reader;
	uint64_t number;

	for (enum role role = ROLE_FROM; role <= ROLE_TO; role++) {
		struct table_cell cell = table_cell(second_row, sheet->index[role]);

		if (!name_to_number(cell.text, cell.length, &number))
			return;
	}
	sheet->doubted_line = reader->line;
	sheet->count = reader->unweighted = reader->listed = 0;
	names_free(reader->names);
	reader->names = names_create();
}

/* Below the first arc, a row of several cells is an arc whatever it starts with. */
static bool is_comment(const struct sheet *sheet, const struct table_row *row)
{
	const char *text = row->cells[0].text;

	if (*text != '#' && *text != '%')
		return false;
	return row->count == 1 || (!sheet->reader->listed && text[1] == ' ');
}

static bool read_rows(struct sheet *sheet)
{
	struct reader *reader = sheet->reader;
	bool has_header = table_header(sheet->table), starts_with_words = false;
	struct table_row row;
	int status;

	while ((status = table_next(sheet->table, &row, reader->problem)) > 0) {
		if (is_comment(sheet, &row))
			continue;
		if (sheet->rows++ == 0 && !has_header) {
			if (take_unusual_header(sheet, &row))
				continue;
			starts_with_words = is_word(&row, sheet->index[ROLE_FROM]) &&
					    is_word(&row, sheet->index[ROLE_TO]) &&
					    !table_cell(&row, sheet->index[ROLE_WEIGHT]).length;
		} else if (sheet->rows == 1 && !reader->columns.given &&
			   sheet->index[ROLE_WEIGHT] < 0) {
			look_for_weight(sheet, &row);
		} else if (sheet->rows == 2 && starts_with_words) {
			doubt_first_row(sheet, &row);
		}
		if (!read_arc(sheet, &row))
			return false;
	}
	store_batch(sheet);
	if (status == 0 && sheet->doubted_line && !names_are_numbers(reader->names, 0)) {
		reader->line = sheet->doubted_line;
		return reader_fail(reader,
				   "this may be a header or an arc; start the table with the "
				   "header 'from,to'");
	}
	return status == 0;
}

bool read_csv(struct reader *reader)
{
	const struct column_choice *choice = &reader->columns;
	struct table_column columns[ROLE_COUNT];
	struct table_layout layout = {.columns = columns, .header_required = choice->by_name};
	struct sheet sheet = {.reader = reader};

	for (int role = 0; role < ROLE_COUNT; role++) {
		const char *names =
			choice->by_name ? choice->names[role] : usual_column_names[role];

		columns[role] =
			(struct table_column){names, choice->by_name || role != ROLE_WEIGHT, -1};
		/* Two usual names for the weight are no obstacle once --columns picks. */
		layout.column_count +=
			names && (choice->by_name || !choice->given || role != ROLE_WEIGHT);
	}
	sheet.table = table_open_source(reader->input.name, supply_bytes, reader, &layout,
					reader->problem);
	if (!sheet.table)
		return false;

	bool located = table_header(sheet.table) && (choice->by_name || !choice->given);

	for (int role = 0; role < ROLE_COUNT; role++)
		sheet.index[role] = located ? columns[role].index : choice->index[role];
	reader->names = names_create();
	sheet.batch = xmalloc(BATCH_ARCS, sizeof *sheet.batch);
	reader->line = table_header(sheet.table) ? table_header(sheet.table)->line : 0;

	bool sound = read_rows(&sheet);

	free(sheet.batch);
	table_close(sheet.table);
	return sound;
}
