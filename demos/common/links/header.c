/* What stands above the links of a list: a header, a line of counts, or nothing. */
#include <ctype.h>
#include <stdlib.h>

#include "common/links/parts.h"

enum {
	SHARED_LETTERS = 3, /* with which two names begin, if they are of one kind */
	LEAST_ADJACENCY_ROWS = 6
};

static bool take_header(struct head *head, size_t row)
{
	struct list *list = &head->links->list;
	const struct table_row *header = &head->rows[row];

	list->header = row_copy(header);
	list->has_header = true;
	head->first = row + 1;
	list->has_row_names =
		head->first < head->count &&
		(head->is_quoted || (column_counts_up(head, head->first, 0) &&
				     cell_kind(head->links, header + 1, 2) == CELL_TEXT));
	for (size_t i = head->first; i < head->count; i++)
		list->has_row_names &= head->rows[i].count == header->count + 1 &&
				       row_extent(&head->rows[i]) > header->count;
	return true;
}

/* Whether the flag has names, and the row has those; `all` of them, or one. */
static bool has_names_asked_for(const struct links *links, const struct table_row *row, bool all)
{
	struct table_row items = row_of_list(links->options.columns ? links->options.columns : "");
	size_t names = 0, found = 0;

	for (size_t item = 0; item < items.count; item++) {
		size_t i = 0;

		if (span_is_digits(span_of(items.cells[item].text)))
			continue;
		while (i < row->count &&
		       !same_column_name(row->cells[i].text, items.cells[item].text))
			i++;
		names++;
		found += i < row->count;
	}
	free((void *)items.cells);
	return found && (!all || found == names);
}

static bool names_a_value(const struct table_row *row, size_t first)
{
	for (size_t i = first; i < row->count; i++)
		if (value_likeness(row->cells[i].text, MEASURE_WEIGHT) >= VAGUE)
			return true;
	return false;
}

/* "source target 5" is a link, but "from to cost 2024" is a header. So is no title in prose. */
static bool names_both_ends(const struct head *head, size_t index)
{
	const struct table_row *row = &head->rows[index];
	size_t width = head_model(head)->count;
	int ends[2];

	if (find_ends(row, ends) != CERTAIN)
		return false;
	if (cell_kind(head->links, row, 2) == CELL_NUMBER)
		return index + 1 < head->count && !names_recur(head, index);
	if (row->count == width && abs(ends[0] - ends[1]) > 1 && head->count - index - 1 == width)
		return names_a_value(row, 0); /* else "source,hub,target" may top a matrix */
	return head->links->dialect.delimiter != SPACES || index + 1 == head->count ||
	       !is_title(head, index) ||
	       (abs(ends[0] - ends[1]) == 1 &&
		(row->count == width || !stands_apart(head, index + 1)));
}

bool find_known_header(struct head *head)
{
	for (size_t i = 0; i < head->count; i++) {
		if (has_names_asked_for(head->links, &head->rows[i], true) ||
		    names_both_ends(head, i))
			return take_header(head, i);
		if (!stands_apart(head, i) &&
		    row_extent(&head->rows[i]) >= row_extent(head_model(head)))
			break;
	}
	return false;
}

/* Prose such as "from A to B" or "edges from to" names no columns. */
static bool caption_is_header(const struct head *head)
{
	int ends[2];

	return has_names_asked_for(head->links, &head->caption, true) ||
	       (find_ends(&head->caption, ends) >= LIKELY &&
		cell_kind(head->links, &head->caption, 2) != CELL_NUMBER &&
		abs(ends[0] - ends[1]) == 1 &&
		(names_a_value(&head->caption, 0) || ends[0] + ends[1] == 1));
}

static bool looks_like_header(struct head *head)
{
	const struct links *links = head->links;
	size_t index = head->first++, count;
	const struct table_row *row = &head->rows[index];
	struct column *columns = survey_columns(head, row, &count);
	size_t words_above_numbers = 0;
	bool has_number = false, recurs = names_recur(head, index);
	bool above_names = columns[0].words && !columns[0].numbers;
	int ends[2];

	head->first--;
	for (size_t i = 0; i < count; i++) {
		enum cell_kind kind = cell_kind(links, row, i);

		has_number |=
			i < 3 && (kind == CELL_NUMBER || (kind == CELL_GAP && i == 2 && recurs));
		words_above_numbers += kind == CELL_TEXT && columns[i].numbers && !columns[i].words;
	}
	free(columns);
	/* pandas numbers the columns that have no name. */
	if (row->cells[0].length ? above_names && row_counts_up(row, 0) : row_counts_up(row, 1))
		return true;
	if ((has_number && words_above_numbers < 2) || row->count < 2)
		return false;
	if (has_names_asked_for(links, row, false) || names_a_value(row, 2))
		return true;
	if (words_above_numbers)
		return !recurs;
	return !recurs && find_ends(row, ends) && row->cells[ends[0]].length >= SHARED_LETTERS &&
	       index + 1 < head->count &&
	       strncmp(row->cells[ends[0]].text, table_cell(row + 1, ends[0]).text,
		       SHARED_LETTERS) != 0;
}

static bool comes_again(struct span text, struct table_cell name)
{
	for (const char *at = text.begin;
	     (at = memmem(at, (size_t)(text.end - at), name.text, name.length)); at++)
		if (!isalnum(at[-1] & 0xff) && !isalnum(at[name.length] & 0xff))
			return true;
	return false;
}

/* In a table of nothing but names, a header shows only by being joined to no other row. */
static bool check_first_row(const struct head *head)
{
	struct links *links = head->links;
	const struct table_row *row = &head->rows[head->first];
	struct span rest = links->file->unread, line;
	size_t joined = 0, others = head->count - head->first - 1;

	for (size_t i = 0; i < head->last_lines[head->first]; i++)
		span_next_line(&rest, &line);
	for (size_t i = head->first + 1; i < head->count; i++)
		joined += names_recur(head, i);
	for (size_t i = 0; i < row->count; i++)
		if (cell_kind(links, row, i) != CELL_TEXT ||
		    (i < 2 && comes_again(rest, row->cells[i])))
			return true;
	return links->options.columns || row->count < 2 || 2 * joined < others || others < 2 ||
	       cell_kind(links, head_model(head), 2) == CELL_NUMBER ||
	       links_fail(links, row->line,
			  "no other row has '%.40s' or '%.40s'; add --columns '%.40s,%.40s' if "
			  "this is a header, or --columns 1,2 if it is a link",
			  row->cells[0].text, row->cells[1].text, row->cells[0].text,
			  row->cells[1].text);
}

bool find_other_header(struct head *head)
{
	if (looks_like_header(head))
		return take_header(head, head->first);
	if (!caption_is_header(head))
		return check_first_row(head);
	head->links->list.header = row_copy(&head->caption);
	return true;
}

/* The cell as a count, or UINT64_MAX. */
static uint64_t count_in(const struct table_row *row, int column)
{
	const char *text = table_cell(row, column).text;

	return span_is_digits(span_of(text)) ? strtoull(text, NULL, 10) : UINT64_MAX;
}

/* Whether exactly so many rows follow the line, with ids up to `nodes`; and the greatest id. */
static bool rest_has_counts(struct links *links, size_t after, uint64_t nodes, uint64_t rows,
			    uint64_t *greatest)
{
	struct splitter splitter = links->splitter;
	size_t offset = 0, line = 0;
	uint64_t found = 0;

	while (found <= rows && *greatest <= nodes &&
	       peek_row(links, &splitter, &offset, &line) > 0) {
		found += line > after && splitter.filled;
		for (int end = 0; line > after && splitter.filled && end < 2; end++)
			if (count_in(&splitter.row, end) > *greatest)
				*greatest = count_in(&splitter.row, end);
	}
	splitter_free(&splitter);
	return found == rows && *greatest <= nodes;
}

/* A line may count the nodes, the links or both, or be a matrix's size as in "34 34 78". */
bool skip_counts(struct head *head)
{
	struct links *links = head->links;
	const struct table_row *row = &head->rows[head->first];
	size_t width = row_extent(head_model(head));

	for (int lines = 0; head->first + 1 < head->count && width > 1 && row->count == 1 &&
			    count_in(row, 0) && count_in(row, 0) != UINT64_MAX;
	     row++, head->first++)
		links->list.declared_rows = ++lines == 2 ? count_in(row, 0) : 0;

	size_t extent = row_extent(row);
	uint64_t nodes = count_in(row, 0), rows = count_in(row, (int)extent - 1), greatest = 0;

	if (head->first + 1 == head->count || nodes == UINT64_MAX || rows == UINT64_MAX ||
	    nodes < 2 || !(extent == 2 || (extent == 3 && count_in(row, 1) == nodes)))
		return true;
	if (row->count < row[1].count && row->count < head_model(head)->count) {
		links->list.counts_line = row->line;
	} else if (links->options.columns || links->options.form == FORM_MATRIX || rows < 2 ||
		   !rest_has_counts(links, row->line, nodes, rows, &greatest)) {
		return true;
	} else if (greatest + 1 < nodes) {
		return links_fail(links, row->line,
				  "this could count the vertices and the arcs, or be an arc; start "
				  "it with # if it counts, or add --columns 1,2%s if it is an arc",
				  width > 2 ? ",3" : "");
	}
	links->list.declared_rows = rows;
	head->first++;
	return true;
}

static bool starts_a_row(const struct head *head, const char *name, size_t before)
{
	for (size_t i = head->first; i < before; i++)
		if (strcmp(head->rows[i].cells[0].text, name) == 0)
			return true;
	return false;
}

/* Whether every cell, or every second one, is the vertex of another row. */
static bool lists_vertices(const struct head *head, size_t step)
{
	for (const struct table_row *row = &head->rows[head->first]; row < head->rows + head->count;
	     row++)
		for (size_t i = 1; i < row_extent(row); i += step)
			if (!starts_a_row(head, row->cells[i].text, head->count) ||
			    !strcmp(row->cells[i].text, row->cells[0].text) ||
			    (i > 1 && !strcmp(row->cells[i].text, row->cells[i - step].text)))
				return false;
	return head->is_whole;
}

/* Such as "2,5" or "2:5" after a plain "1", or "1:" before its neighbours. */
static bool has_adjacency_marks(const struct table_row *row)
{
	struct table_cell first = row->cells[0], second = table_cell(row, 1);
	const char *mark = strpbrk(second.text, ",:");

	return (first.length && first.text[first.length - 1] == ':') || *second.text == '{' ||
	       (span_is_digits(span_of(first.text)) && strchr(second.text, ' ') &&
		!second.text[strspn(second.text, "0123456789 ")]) ||
	       (mark && !strpbrk(first.text, ",:") && mark[1] && mark[1] != ' ' &&
		table_is_number((struct table_cell){mark + 1, strlen(mark + 1)}));
}

bool refuse_adjacency_lists(const struct head *head)
{
	struct links *links = head->links;
	size_t least = SIZE_MAX, most = 0, marked = 0, repeated = 0,
	       rows = head->count - head->first;
	bool are_distinct = true, has_notes = false;

	if (links->list.header.count || links->options.columns)
		return true;
	for (size_t i = head->first; i < head->count; i++) {
		const struct table_row *row = &head->rows[i];
		size_t extent = row_extent(row);
		struct table_cell last = row->cells[extent - 1];

		least = extent < least ? extent : least;
		most = extent > most ? extent : most;
		for (const struct table_row *above = &head->rows[head->first]; above < row; above++)
			repeated += !strcmp(table_cell(above, 2).text, table_cell(row, 2).text);
		marked += has_adjacency_marks(row);
		are_distinct &= !starts_a_row(head, row->cells[0].text, i);
		has_notes |= extent > 3 &&
			     (cell_kind(links, row, extent - 1) != cell_kind(links, row, 2) ||
			      (table_is_number(last) && last.length > 7));
	}
	/* Small weights may pass for vertices, but are seldom all different. */
	bool is_regular =
		least == most && (most > 3 ? lists_vertices(head, 1 + most % 2) && rows > 2
					   : rows >= LEAST_ADJACENCY_ROWS && 4 * repeated < rows &&
						     lists_vertices(head, 1));
	bool is_ragged = least < most && !has_notes && (most > 3 || least == 1);

	if (2 * marked < rows && !strcasestr(links->file->name, ".adj") &&
	    !(are_distinct && most > 2 && (is_regular || is_ragged)))
		return true;
	return links_fail(
		links, head->rows[head->first].line,
		"this looks like adjacency lists, a vertex and its neighbours on each line, which "
		"are not read; save a line for each link or, if it has that, add --columns 1,2%s",
		most > 2 ? ",3" : "");
}
