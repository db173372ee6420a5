/* The first rows of a table, and what they show. */
#include <stdlib.h>

#include "common/links/parts.h"

enum {
	LEAST_ROWS = 4,      /* that are taken, however long they are */
	SURVEYED_PAIRS = 32, /* of columns, for the names that they have in common */
};

/* numpy and SNAP name the columns in a comment, which need not have the rows' delimiter. */
static void take_caption(struct head *head)
{
	struct links *links = head->links;
	struct span text = links->file->unread, line, last = {0};
	struct problem ignored;

	for (size_t number = 1; number < head->rows[0].line && span_next_line(&text, &line);
	     number++)
		if (strchr(links->dialect.comments, *skip_blanks(line.begin)))
			last = (struct span){skip_blanks(line.begin) + 1, line.end};
	for (int i = 0; last.begin && i < 2 && !head->caption.count; i++) {
		struct splitter splitter = {.delimiter =
						    (char)(i ? SPACES : links->dialect.delimiter)};

		if (splitter_feed(&splitter, span_trimmed(last), head->rows[0].line - 1, &ignored) >
			    0 &&
		    splitter.row.count == head->rows[0].count)
			head->caption = row_copy(&splitter.row);
		splitter_free(&splitter);
	}
	head->is_quoted = span_next_line(&text, &line) && *line.begin == '"';
}

bool head_take(struct head *head)
{
	struct links *links = head->links;
	struct splitter splitter = links->splitter;
	size_t offset = 0, line = 0, blanks = 0;
	int status = 1;

	while (head->count < TABLE_SAMPLE_ROWS &&
	       (offset < TABLE_SAMPLE_BYTES || head->count < LEAST_ROWS) &&
	       offset < (size_t)LEAST_ROWS * TABLE_MAX_ROW_BYTES &&
	       (status = peek_row(links, &splitter, &offset, &line)) > 0) {
		blanks += !splitter.filled && splitter.row.count > 1;
		if (!splitter.filled)
			continue;
		head->blanks_above[head->count] = blanks;
		head->last_lines[head->count] = line;
		head->rows[head->count++] = row_copy(&splitter.row);
	}
	head->blanks_above[head->count] = blanks;
	head->is_whole = status == 0;
	status = status < 0 || !splitter_finish(&splitter, links->problem) ? -1 : status;
	splitter_free(&splitter);
	if (status < 0)
		return false;
	if (head->count)
		take_caption(head);
	return head->count ||
	       links_fail(links, 0,
			  "there are no rows%s; expected a matrix, or a row for each link",
			  line ? " outside --comments" : "");
}

void head_free(struct head *head)
{
	for (size_t i = 0; i < head->count; i++)
		free((void *)head->rows[i].cells);
	free((void *)head->caption.cells);
	free(head);
}

static bool is_count(struct table_cell cell, struct table_cell start, size_t steps)
{
	return word_is(start.text, "0|1") &&
	       strcmp(cell.text, decimal_format(*start.text - '0' + (int64_t)steps, 0).text) == 0;
}

bool column_counts_up(const struct head *head, size_t first, int column)
{
	for (size_t i = first; i < head->count; i++)
		if (!is_count(table_cell(&head->rows[i], column),
			      table_cell(&head->rows[first], column), i - first))
			return false;
	return first < head->count;
}

bool row_counts_up(const struct table_row *row, size_t first)
{
	size_t extent = row_extent(row);

	for (size_t i = first; i < extent; i++)
		if (!is_count(row->cells[i], row->cells[first], i - first))
			return false;
	return first + 1 < extent;
}

/* The column in which a link shows that it is one: the third, or the nearest with a number. */
static int number_column(const struct head *head)
{
	const struct table_row *model = head_model(head);

	for (size_t i = 2; i < model->count; i++)
		if (cell_kind(head->links, model, i) == CELL_NUMBER)
			return (int)i;
	for (int i = 1; i >= 0; i--)
		if (cell_kind(head->links, model, (size_t)i) == CELL_NUMBER)
			return i;
	return -1;
}

static bool reads_as_link(const struct head *head, const struct table_row *row)
{
	int column = number_column(head);
	enum cell_kind kind = cell_kind(head->links, row, (size_t)column);

	if (column < 0)
		return row_extent(row) == row_extent(head_model(head));
	return kind == CELL_NUMBER || kind == CELL_GAP;
}

bool names_recur(const struct head *head, size_t row)
{
	for (size_t i = row + 1; i < head->count; i++)
		for (int pair = 0; pair < 4; pair++) {
			struct table_cell name = table_cell(&head->rows[row], pair / 2);

			if (name.length &&
			    !strcmp(name.text, table_cell(&head->rows[i], pair % 2).text) &&
			    reads_as_link(head, &head->rows[i]))
				return true;
		}
	return false;
}

static size_t count_kind(const struct head *head, const struct table_row *row, enum cell_kind kind)
{
	size_t count = 0;

	for (size_t i = 0; i < row->count; i++)
		count += cell_kind(head->links, row, i) == kind;
	return count;
}

bool stands_apart(const struct head *head, size_t row)
{
	return !reads_as_link(head, &head->rows[row]) &&
	       count_kind(head, &head->rows[row], CELL_TEXT);
}

bool is_title(const struct head *head, size_t index)
{
	const struct table_row *row = &head->rows[index], *model = head_model(head);
	size_t extent = row_extent(row), width = row_extent(model);
	bool is_set_off = row[1].line > head->last_lines[index] + 1;

	if (stands_apart(head, index) && strchr(row->cells[extent - 1].text, '\0')[-1] == ':')
		return true;
	if (!stands_apart(head, index) || (extent <= width && names_recur(head, index)))
		return false;
	if (row->count == 2 && row[1].count == 3 && model->count > 3 &&
	    cell_kind(head->links, row, 1) != CELL_TEXT)
		return false; /* it starts a triangle */
	if (count_kind(head, row, CELL_EMPTY) + 1 == row->count)
		return true;
	for (size_t i = 1; head->links->dialect.delimiter == SPACES && i + 1 < extent; i++)
		if (word_is(row->cells[i].text, PROSE_WORDS) && number_column(head) >= 0)
			return true;
	if (number_column(head) < 0)
		return is_set_off;
	if (extent == width || (row->count == model->count && extent > 2))
		return width > 2 && !count_kind(head, row, CELL_NUMBER) &&
		       stands_apart(head, index + 1);
	/* R writes no name above the names of the rows. */
	return row->count + 1 != model->count || stands_apart(head, index + 1) ||
	       !((head->is_quoted && !index) ||
		 (width > 3 && column_counts_up(head, index + 1, 0)));
}

static void survey_column(const struct head *head, int index, struct column *column)
{
	const struct links *links = head->links;
	int (*rate_unit)(enum measure, const char *) = links->client.rate_unit;
	size_t length;

	column->is_spacer = !*column->name;
	column->counts_rows = column_counts_up(head, head->first, index);
	column->unit = rate_unit ? rate_unit(links->client.measure, column->name) : 0;
	for (size_t i = head->first; i < head->count; i++) {
		struct table_cell cell = table_cell(&head->rows[i], index);
		enum cell_kind kind = cell_kind(links, &head->rows[i], (size_t)index);
		bool recurs = false, is_spacer = word_is(cell.text, "|->|--|-|=>|→");

		column->is_spacer &= is_spacer;
		column->numbers += kind == CELL_NUMBER;
		column->words += kind == CELL_TEXT && !is_spacer;
		column->timestamps += is_timestamp(span_of(cell.text));
		if (rate_unit && !column->unit)
			column->unit =
				rate_unit(links->client.measure, cell_unit(links, cell, &length));
		for (size_t j = head->first; index < SURVEYED_PAIRS && j < head->count && !recurs;
		     j++)
			recurs = cell.length &&
				 !strcmp(cell.text, table_cell(&head->rows[j], index + 1).text);
		column->recurring += recurs;
	}
}

struct column *survey_columns(const struct head *head, const struct table_row *header,
			      size_t *count)
{
	int shift = head->links->list.has_row_names;

	*count = header ? row_extent(header) + (size_t)shift : 2;
	for (size_t i = head->first; (!header || head->links->options.columns) && i < head->count;
	     i++)
		*count = row_extent(&head->rows[i]) > *count ? row_extent(&head->rows[i]) : *count;

	struct column *columns = xcalloc(*count + 1, sizeof *columns);

	for (int i = 0; (size_t)i < *count; i++) {
		columns[i].name = header ? table_cell(header, i - shift).text : "";
		survey_column(head, i, &columns[i]);
	}
	return columns;
}
