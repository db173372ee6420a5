#include "common/graph/rows.h"

#include <stdlib.h>

size_t row_width(const struct table_row *row)
{
	size_t width = row->count;

	while (width && !row->cells[width - 1].length)
		width--;
	return width;
}

/* Replace *copy, whose cells and text lie in one block. */
static void copy_row(struct table_row *copy, const struct table_row *row)
{
	size_t bytes = row->count * sizeof *row->cells;

	for (size_t i = 0; i < row->count; i++)
		bytes += row->cells[i].length + 1;

	struct table_cell *cells = xmalloc(bytes, 1);
	char *text = (char *)(cells + row->count);

	for (size_t i = 0; i < row->count; i++) {
		cells[i] = (struct table_cell){text, row->cells[i].length};
		text = mempcpy(text, row->cells[i].text, row->cells[i].length + 1);
	}
	free((void *)copy->cells);
	*copy = (struct table_row){row->line, row->count, cells};
}

/* Cut the word at *at off, and advance to the next. networkx's {...} is one word. */
static struct table_cell cut_word(char **at, bool may_be_quoted, bool may_be_attributes)
{
	char *begin = *at, *end = begin + strcspn(begin, " \t");

	if (may_be_quoted && *begin == '"' && strchr(begin + 1, '"'))
		end = strchr(++begin, '"');
	else if (may_be_attributes && *begin == '{')
		end += strlen(end);
	*at = *end ? end + 1 + strspn(end + 1, " \t") : end;
	*end = '\0';
	return (struct table_cell){begin, (size_t)(end - begin)};
}

/* The row is valid until the next call. */
static struct table_row split_words(struct rows *rows, struct span line, size_t number)
{
	size_t length = span_length(line), count = 0;

	rows->text = xgrow(rows->text, &rows->text_capacity, length + 2, 1);
	memcpy(rows->text, line.begin, length);
	rows->text[length] = '\0';
	for (char *at = rows->text; *at && count <= TABLE_MAX_COLUMNS; count++) {
		if (count >= 2 && field_starts_comment(line.begin + (at - rows->text)))
			break;
		rows->cells =
			xgrow(rows->cells, &rows->cell_capacity, count + 1, sizeof *rows->cells);
		rows->cells[count] = cut_word(&at, rows->sample.is_quoted, count == 2);
	}
	return (struct table_row){number, count, rows->cells};
}

void rows_open_words(struct rows *rows, struct reader *reader)
{
	struct sample *sample = &rows->sample;
	struct span line;

	*rows = (struct rows){.reader = reader};
	for (size_t offset = 0, number = reader->line + 1;
	     reader_look_ahead(reader, &offset, &line); number++) {
		bool is_comment = starts_comment(*line.begin);

		if (!span_length(line) || (is_comment && sample->count))
			continue;
		if (sample->count == HEAD_ROWS)
			return;
		if (is_comment)
			line.begin = skip_blanks(line.begin + 1);
		else if (!sample->count)
			sample->is_quoted = *line.begin == '"';

		struct table_row row = split_words(rows, line, number);

		copy_row(is_comment ? &sample->caption : &sample->rows[sample->count++], &row);
	}
	sample->is_whole = reader->input.ended;
}

static int next_words(struct rows *rows, struct table_row *row)
{
	struct reader *reader = rows->reader;
	struct span line;

	while (reader_peek(reader, "", &line)) {
		reader_take(reader);
		if (!starts_comment(*line.begin)) {
			*row = split_words(rows, line, reader->line);
			return 1;
		}
		comments_note(reader, field_at(line.begin), reader->line);
	}
	return 0;
}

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

/* Below the first arc, a row of several cells is an arc whatever it starts with. */
static bool is_comment_row(const struct sample *sample, const struct table_row *row)
{
	const char *text = row->cells[0].text;

	return starts_comment(*text) &&
	       (row->count == 1 || (sample->count == sample->starts_with_header && text[1] == ' '));
}

static int next_of_table(struct rows *rows, struct table_row *row)
{
	int status;

	for (rows->blanks = 0;
	     (status = table_next(rows->table, row, rows->reader->problem)) > 0;) {
		if (!row_width(row)) {
			rows->blanks += row->count > 1;
		} else if (is_comment_row(&rows->sample, row)) {
			comments_note(rows->reader, cell_span(row, 0), row->line);
			if (!rows->sample.count)
				copy_row(&rows->sample.caption, row);
		} else {
			break;
		}
	}
	return status;
}

/*
 * Known names help the table's reader to find the delimiter, and the header below any titles. But
 * it would not see a header within a comment, and would refuse R's, which is a cell short.
 */
static struct table *open_table(struct reader *reader)
{
	const struct column_choice *choice = &reader->columns;
	struct table_column columns[ROLE_COUNT] = {{"source|from", true, -1},
						   {"target|to", true, -1}};
	struct table_layout layout = {.columns = columns, .keep_empty_cells = true};

	if (reader_refill(reader) && !strchr("\"#%", *reader->unread.begin) &&
	    reader->format != GRAPH_MATRIX) {
		layout.header_required = choice->by_name;
		layout.column_count = choice->by_name ? 0 : 2;
	}
	for (int role = 0; layout.header_required && role < ROLE_COUNT; role++)
		if (choice->names[role] && choice->index[role] < 0)
			columns[layout.column_count++] =
				(struct table_column){choice->names[role], true, -1};
	return table_open_source(reader->input.name, supply_bytes, reader, &layout,
				 reader->problem);
}

bool rows_open_table(struct rows *rows, struct reader *reader)
{
	struct sample *sample = &rows->sample;
	struct table_row row;
	int status = 1;

	*rows = (struct rows){.reader = reader};
	sample->is_quoted = reader_refill(reader) && *reader->unread.begin == '"';
	rows->table = open_table(reader);
	if (!rows->table)
		return false;
	sample->starts_with_header = table_header(rows->table);
	if (sample->starts_with_header)
		copy_row(&sample->rows[sample->count++], table_header(rows->table));
	while (sample->count < HEAD_ROWS && (status = next_of_table(rows, &row)) > 0) {
		sample->blanks_above[sample->count] = rows->blanks;
		copy_row(&sample->rows[sample->count++], &row);
	}
	sample->is_whole = status == 0;
	sample->blanks_below = rows->blanks;
	return status >= 0;
}

int rows_next(struct rows *rows, struct table_row *row)
{
	const struct sample *sample = &rows->sample;
	int status = 1;

	if (!rows->table) {
		status = next_words(rows, row);
	} else if (rows->taken < sample->count) {
		*row = sample->rows[rows->taken];
		rows->blanks = sample->blanks_above[rows->taken];
	} else {
		rows->blanks = sample->blanks_below;
		status = sample->is_whole ? 0 : next_of_table(rows, row);
	}
	if (status > 0) {
		rows->reader->line = row->line;
		rows->taken++;
	}
	return status;
}

bool rows_weight(struct rows *rows, const struct table_row *row, int index, struct decimal *weight)
{
	if (rows->table)
		return table_number(rows->table, row, index, "the weight", weight,
				    rows->reader->problem);
	return reader_weight(rows->reader, cell_span(row, index), weight);
}

void rows_close(struct rows *rows)
{
	for (size_t i = 0; i < rows->sample.count; i++)
		free((void *)rows->sample.rows[i].cells);
	free((void *)rows->sample.caption.cells);
	free(rows->text);
	free(rows->cells);
	table_close(rows->table);
}
