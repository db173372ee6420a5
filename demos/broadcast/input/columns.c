#include "broadcast/input/columns.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "broadcast/input/cell.h"
#include "broadcast/input/label.h"

#define FROM_WORDS "from|source|src|sender|sending|origin"
#define TO_WORDS "to|target|destination|dest|dst|receiver|receiving"
#define NODE_WORDS "node|region|host|site|city|location|zone|name"

enum {
	LEAST_COLUMNS = 3,
	UNFIT = INT_MIN
};

struct search {
	const struct rows *rows;
	enum quantity quantity;
	const struct names *given; /* by the flag */
	int given_count;
	const char *flag;
	struct link_columns *found;
	int width, body_rows; /* the body is the rest of the head, below the header */
	bool had_choice;
	struct problem *problem;
};

static const struct row *body_row(const struct search *search, int i)
{
	return &search->rows->head[search->found->first_row + i];
}

static const char *heading(const struct search *search, int column)
{
	return search->found->header ? row_cell(search->found->header, column) : "";
}

static int count_cells(const struct search *search, int column, bool (*test)(const char *))
{
	int count = 0;

	for (int i = 0; i < search->body_rows; i++)
		count += test(row_cell(body_row(search, i), column));
	return count;
}

static bool holds_text(const struct search *search, int column)
{
	return count_cells(search, column, is_text) && !count_cells(search, column, is_number);
}

static bool is_whole(const char *cell)
{
	return *cell && !cell[strspn(cell, "0123456789")];
}

/* "src" says more than "src_region", and that more than "src_port". */
static int score_as_end(const char *label, const char *words, const char *opposite)
{
	if (!label_has(label, words) || label_has(label, opposite))
		return UNFIT;
	return is_among(label, strlen(label), words) ? 2 : label_has(label, NODE_WORDS);
}

static int score_as_from(const struct search *search, int column)
{
	return score_as_end(heading(search, column), FROM_WORDS, TO_WORDS);
}

static int score_as_to(const struct search *search, int column)
{
	return score_as_end(heading(search, column), TO_WORDS, FROM_WORDS);
}

static int score_as_unit(const struct search *search, int column)
{
	const char *label = heading(search, column);

	return is_among(label, strlen(label), "unit|units") ? 0 : UNFIT;
}

static int evidence_of(const struct search *search, int column, enum quantity quantity)
{
	const char *label = heading(search, column);
	bool has_unit = label_unit(label, quantity);

	for (int i = 0; i < search->body_rows; i++) {
		enum unit_id unit = split_unit(row_cell(body_row(search, i), column)).unit;

		has_unit |= unit && quantity_of(unit) == quantity;
	}
	return 4 * label_names(label, quantity) + 2 * has_unit;
}

static int score_as_value(const struct search *search, int column)
{
	const struct link_columns *found = search->found;
	const char *label = heading(search, column);
	int own = evidence_of(search, column, search->quantity);

	if (column == found->from || column == found->to)
		return UNFIT;
	if (own)
		return own;
	if (search->width > LEAST_COLUMNS &&
	    (!count_cells(search, column, is_number) || (!*label && column < found->from)))
		return UNFIT;
	if (evidence_of(search, column, search->quantity == TIME ? RATE : TIME))
		return -1;
	/* Before the names, "time" is when the row was measured. */
	return column > found->to &&
	       label_has(label, search->quantity == TIME ? "time|cost|weight|duration|value"
							 : "rate|speed|capacity|value");
}

struct choice {
	int column; /* with the best score; NO_COLUMN if none fits, or if several tie */
	int fitting;
};

static struct choice choose(const struct search *search, int (*score)(const struct search *, int))
{
	struct choice choice = {NO_COLUMN, 0};
	int best = UNFIT;

	for (int column = 0; column < search->width; column++) {
		int points = score(search, column);

		choice.fitting += points != UNFIT;
		if (points >= best)
			choice.column = points > best ? column : NO_COLUMN;
		best = points > best ? points : best;
	}
	return choice;
}

static int column_named(const struct row *row, const char *name)
{
	int found = NO_COLUMN;

	for (int column = 0; row && column < row->extent; column++) {
		if (strcmp(row_cell(row, column), name) == 0)
			return column;
		if (found == NO_COLUMN && strcasecmp(row_cell(row, column), name) == 0)
			found = column;
	}
	return found;
}

static bool row_has(const struct row *row, bool (*test)(const char *))
{
	for (int column = 0; column < row->extent; column++)
		if (test(row_cell(row, column)))
			return true;
	return false;
}

static bool is_all_words(const struct row *row)
{
	return !row_has(row, is_number) && is_text(row_cell(row, row->extent - 1));
}

/* The table reader has dropped titles of one cell. One that holds a comma comes as several. */
static bool is_title(const struct row *row, const struct row *below)
{
	return is_text(row_cell(row, 0)) && row->extent < below->extent &&
	       (row->count < LEAST_COLUMNS || is_all_words(below));
}

/* A first link whose value is spoiled is all words too, but its nodes come again. */
static bool has_node_of_later_link(const struct rows *rows, const struct row *row)
{
	const char *last = row_cell(row, row->extent - 1);

	if (label_unit(last, TIME) || label_unit(last, RATE))
		return false;
	for (const struct row *later = row + 1; later < rows->head + rows->head_count; later++)
		for (int pair = 0; pair < 4 && is_text(row_cell(later, 1)); pair++)
			if (strcmp(row_cell(row, pair / 2), row_cell(later, pair % 2)) == 0 &&
			    row_has(later, is_number))
				return true;
	return false;
}

static bool is_header(const struct search *search, const struct row *row)
{
	for (int i = 0; i < search->given_count; i++)
		if (!is_whole(search->given->items[i]))
			return true;
	if (search->given_count < LEAST_COLUMNS)
		return row->extent >= LEAST_COLUMNS && is_all_words(row) &&
		       (row->extent > LEAST_COLUMNS || !has_node_of_later_link(search->rows, row));
	long value = strtol(search->given->items[2], NULL, 10);

	return value <= row->extent && is_text(row_cell(row, (int)value - 1));
}

static void find_header(struct search *search)
{
	const struct rows *rows = search->rows;
	int first = 0;

	while (first + 1 < rows->head_count && is_title(&rows->head[first], &rows->head[first + 1]))
		first++;
	search->width = rows->head[first].extent;
	if (is_header(search, &rows->head[first]))
		search->found->header = &rows->head[first++];
	search->found->first_row = first;
	search->body_rows = rows->head_count - first;
	for (int i = 0; !search->found->header && i < search->body_rows; i++)
		if (body_row(search, i)->extent > search->width)
			search->width = body_row(search, i)->extent;
}

static size_t first_line(const struct search *search)
{
	return (search->found->header ? search->found->header : body_row(search, 0))->line;
}

static bool take_given(struct search *search)
{
	int *targets[] = {&search->found->from, &search->found->to, &search->found->value};

	for (int i = 0; i < search->given_count; i++) {
		const char *item = search->given->items[i];
		long number = is_whole(item) ? strtol(item, NULL, 10) : 0;

		*targets[i] = column_named(search->found->header, item);
		if (*targets[i] == NO_COLUMN && number >= 1 && number <= search->width)
			*targets[i] = (int)number - 1;
		if (*targets[i] == NO_COLUMN)
			return problem_at(
				search->problem, search->rows->source.name, first_line(search),
				"%s lists '%.60s'; expected a name in this row, or a number "
				"from 1 to %d",
				search->flag, item, search->width);
		for (int earlier = 0; earlier < i; earlier++)
			if (*targets[earlier] == *targets[i])
				return problem_at(search->problem, search->rows->source.name,
						  first_line(search), "%s lists column %d twice",
						  search->flag, *targets[i] + 1);
	}
	return true;
}

static bool side_repeats_top(const struct search *search)
{
	/* Above two columns of names, "a,b" may match nodes by chance. */
	int repeated = 0, first = holds_text(search, 1) ? 2 : 0;

	for (int i = 0; i < search->body_rows; i++) {
		const char *name = row_cell(body_row(search, i), 0);

		repeated += *name && column_named(search->found->header, name) >= first;
	}
	return repeated && 2 * repeated >= search->body_rows;
}

static bool may_be_square(const struct search *search)
{
	for (int i = 0; i < search->body_rows; i++)
		if (row_has(body_row(search, i), is_text))
			return false;
	return search->rows->head_count < HEAD_ROWS ? search->body_rows == search->width
						    : search->body_rows <= search->width;
}

static bool has_blank_diagonal(const struct search *search, int first_row)
{
	for (int i = 0; i < search->width && first_row + i < search->body_rows; i++) {
		const char *cell = row_cell(body_row(search, first_row + i), i);

		if (strpbrk(cell, "123456789"))
			return false;
	}
	return true;
}

/* Whether the two ends could be node numbers, and the rows are unlike those of a matrix. */
static bool may_be_numbered_links(const struct search *search)
{
	const struct link_columns *found = search->found;
	bool top_numbers_columns = !found->header && search->body_rows == search->width + 1;

	return count_cells(search, found->from, is_whole) == search->body_rows &&
	       count_cells(search, found->to, is_whole) == search->body_rows &&
	       !has_blank_diagonal(search, 0) &&
	       !(top_numbers_columns && has_blank_diagonal(search, 1));
}

static void remark_on_kind(const struct search *search)
{
	notice("%s: this could be a matrix, or have a row for each link; it is read as %s",
	       search->rows->source.name,
	       search->found->is_long ? "links (for a matrix, write 0 on its diagonal)"
	       : strcmp(search->flag, "--columns") == 0
		       ? "a matrix (for links, add --columns 1,2,3)"
		       : "a matrix (for links, add --bandwidth-columns 1,2,3)");
}

static bool find_ends_by_name(struct search *search)
{
	struct link_columns *found = search->found;
	struct choice from = choose(search, score_as_from), to = choose(search, score_as_to);

	if (!from.fitting || !to.fitting)
		return false;
	found->from = from.column;
	found->to = to.column;
	found->is_long = !may_be_square(search) ||
			 (found->to == found->from + 1 && may_be_numbered_links(search));
	search->had_choice = from.fitting > 1 || to.fitting > 1;
	if (may_be_square(search))
		remark_on_kind(search);
	return true;
}

/* Two columns of names side by side, or else three columns of numbers. */
static void find_ends_by_content(struct search *search)
{
	struct link_columns *found = search->found;
	int first = 0;

	while (first < search->width && !holds_text(search, first))
		first++;
	if (holds_text(search, first) && holds_text(search, first + 1) &&
	    body_row(search, 0)->count >= LEAST_COLUMNS) {
		found->is_long = true;
		search->had_choice = found->header || search->width > LEAST_COLUMNS;
		if (!holds_text(search, first + 2) || search->width == first + LEAST_COLUMNS) {
			found->from = first;
			found->to = first + 1;
		}
		return;
	}
	found->from = 0;
	found->to = 1;
	if (search->width != LEAST_COLUMNS || !may_be_numbered_links(search))
		return;
	found->is_long = search->had_choice = search->body_rows > LEAST_COLUMNS;
	if (may_be_square(search))
		remark_on_kind(search);
}

struct column_text {
	char text[80];
};

static struct column_text column_text(const struct search *search, int column)
{
	struct column_text result;

	if (*heading(search, column))
		snprintf(result.text, sizeof result.text, "'%.60s'", heading(search, column));
	else
		snprintf(result.text, sizeof result.text, "column %d", column + 1);
	return result;
}

static bool complete_columns(struct search *search)
{
	struct link_columns *found = search->found;
	const char *name = search->rows->source.name;
	const char *noun = search->quantity == TIME ? "time" : "rate";
	bool has_ends = found->from != NO_COLUMN && found->to != NO_COLUMN;

	if (has_ends && found->value == NO_COLUMN) {
		struct choice value = choose(search, score_as_value);

		found->value = value.column;
		search->had_choice |= value.fitting > 1;
	}
	if (!has_ends || found->value == NO_COLUMN)
		return problem_at(
			search->problem, name, first_line(search),
			"each row seems to be a link, but it is not clear which column "
			"holds its %s; add %s FROM,TO,VALUE, as names or numbers from 1%s",
			has_ends ? noun : "sender or receiver", search->flag,
			rows_advice(search->rows));
	found->unit = choose(search, score_as_unit).column;
	if (search->had_choice)
		notice("%s: each row is read as a link from %s to %s, with its %s in %s; %s "
		       "chooses "
		       "others",
		       name, column_text(search, found->from).text,
		       column_text(search, found->to).text, noun,
		       column_text(search, found->value).text, search->flag);
	return true;
}

bool find_link_columns(const struct rows *rows, const struct input_options *options,
		       enum quantity quantity, struct link_columns *columns,
		       struct problem *problem)
{
	const struct table_options *own = &options->tables[quantity],
				   *times = &options->tables[TIME];
	bool is_second = own != times && times->path;
	struct search search = {
		.rows = rows,
		.quantity = quantity,
		.given = &own->columns,
		.given_count = own->columns.count,
		.flag = is_second ? "--bandwidth-columns" : "--columns",
		.found = columns,
		.problem = problem,
	};

	/* One file with both quantities has the same sender and receiver for each. */
	if (is_second && !search.given_count && times->columns.count &&
	    strcmp(own->path, times->path) == 0) {
		search.given = &times->columns;
		search.given_count = 2;
	}
	*columns = (struct link_columns){.is_long = search.given_count,
					 .from = NO_COLUMN,
					 .to = NO_COLUMN,
					 .value = NO_COLUMN};
	find_header(&search);
	if (columns->is_long)
		return take_given(&search) && complete_columns(&search);
	if (!side_repeats_top(&search) && !find_ends_by_name(&search))
		find_ends_by_content(&search);
	return !columns->is_long || complete_columns(&search);
}
