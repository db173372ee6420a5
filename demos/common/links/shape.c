/* Whether a table is a matrix, and where its names are. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "common/links/parts.h"

/* What the values have in common, if the table is a matrix of some shape. */
struct traits {
	size_t rows;
	bool are_values, is_square, has_empty_diagonal, has_least_diagonal, is_symmetric, is_binary;
	bool has_gaps, has_fractions; /* in the first two columns, which then are no ids */
};

static bool is_zero(struct table_cell cell)
{
	return strcspn(cell.text, "123456789") >= strcspn(cell.text, "eE") && table_is_number(cell);
}

/* Votes, so that one unreadable value is reported as that, and not taken for a name. */
static int vote_for_text(const struct head *head, const struct table_row *row, size_t column)
{
	enum cell_kind kind = cell_kind(head->links, row, column);

	return (kind == CELL_TEXT) - (kind == CELL_NUMBER);
}

static bool side_is_text(const struct head *head, size_t first)
{
	int votes = 0;

	for (size_t i = first; i < head->count; i++)
		votes += vote_for_text(head, &head->rows[i], 0);
	return votes > 0;
}

static bool top_is_text(const struct head *head, const struct table_row *top)
{
	int votes = 0;

	/* A word in the corner may be the name of a row. */
	for (size_t i = top->count > 1 && vote_for_text(head, top, 0) > 0; i < top->count; i++)
		votes += vote_for_text(head, top, i);
	return votes > 0;
}

/* A typed triangle leaves out the cells of one half, so that each row is one longer or shorter. */
static int find_slope(const struct head *head, size_t first)
{
	if (head->count < first + 3)
		return 0;

	int slope = (int)head->rows[first + 1].count - (int)head->rows[first].count;

	for (size_t i = first + 1; i < head->count; i++)
		if ((int)head->rows[i].count - (int)head->rows[i - 1].count != slope)
			return 0;
	return slope == 1 || (slope == -1 && head->links->dialect.delimiter == SPACES) ? slope : 0;
}

/* Right of the names that have a row, notes begin at a column of nothing but text. */
static void cut_notes(const struct head *head, size_t first, struct matrix *shape)
{
	for (size_t size = head->count - first; size < shape->size; size++) {
		int votes = 0;

		for (size_t i = first; i < head->count; i++)
			votes += vote_for_text(head, &head->rows[i], size + 1);
		shape->has_notes = votes > 0;
		shape->size = shape->has_notes ? size : shape->size;
	}
}

/* Without names above, empty cells at the end of each row may be values or padding. */
static void measure_rows(const struct head *head, size_t first, struct matrix *shape)
{
	const struct table_row *row = &head->rows[first];
	size_t rows = head->count - first, side = shape->has_side, least = SIZE_MAX, most = 0;
	size_t above = first ? head->blanks_above[first - 1] : 0;
	size_t blanks = head->blanks_above[head->count] - above;

	for (size_t i = first; i < head->count; i++) {
		size_t extent = row_extent(&head->rows[i]);

		least = extent < least ? extent : least;
		most = extent > most ? extent : most;
	}
	shape->size = shape->slope > 0 ? rows : row->count - side;
	shape->blank_rows_count =
		!side && blanks && rows < shape->size &&
		!table_cell(row, (int)(head->blanks_above[first] - above)).length &&
		(!head->is_whole || rows + blanks >= shape->size);
	if (shape->blank_rows_count || shape->slope)
		return;
	if (head->is_whole && most - side <= rows && rows <= shape->size)
		shape->size = rows;
	else if (least == most)
		shape->size = most - side;
}

static void study_row(const struct head *head, size_t first, const struct matrix *shape,
		      struct traits *traits, size_t *texts)
{
	const struct table_row *row = &head->rows[first + traits->rows];
	size_t side = shape->has_side, place = traits->rows;
	int own = (int)(side + place);

	if (shape->blank_rows_count)
		place += head->blanks_above[first + place] -
			 (first ? head->blanks_above[first - 1] : 0);

	struct table_cell diagonal = table_cell(row, (int)(side + (shape->slope < 0 ? 0 : place)));

	traits->has_empty_diagonal &= place >= shape->size || is_zero(diagonal) ||
				      !strpbrk(diagonal.text, "0123456789") ||
				      no_link_has(&head->links->options, diagonal.text, NULL);
	for (size_t i = 0; i < shape->size && i < TABLE_SAMPLE_ROWS; i++) {
		struct table_cell cell = table_cell(row, (int)(side + i));
		enum cell_kind kind = cell_kind(head->links, row, side + i);

		texts[kind == CELL_TEXT] += kind != CELL_EMPTY;
		traits->has_gaps |= i < 2 && side + i < row->count && kind <= CELL_GAP;
		traits->has_fractions |=
			i < 2 && kind == CELL_NUMBER && fmod(strtod(cell.text, NULL), 1) != 0;
		traits->is_binary &= is_zero(cell) || strcmp(cell.text, "1") == 0;
		traits->has_least_diagonal &= i == place || kind != CELL_NUMBER ||
					      strtod(cell.text, NULL) > strtod(diagonal.text, NULL);
		if (i < traits->rows)
			traits->is_symmetric &=
				!strcmp(cell.text, table_cell(&head->rows[first + i], own).text);
	}
	traits->rows++;
}

/* Complete the shape, whose names start at row `top`, and study its values. */
static struct traits study(const struct head *head, size_t top, struct matrix *shape)
{
	const struct table_row *names = &head->rows[top];
	struct traits traits = {0, true, true, true, true, true, true, false, false};
	size_t first = top + shape->has_top, texts[2] = {0};

	shape->slope = find_slope(head, first);
	if (!shape->has_top)
		measure_rows(head, first, shape);
	else
		shape->size = row_extent(names) - shape->has_corner;
	if (shape->names_match)
		cut_notes(head, first, shape);
	else if (shape->has_top && !shape->has_side)
		shape->blank_rows_count = head->is_whole && head->count - first < shape->size;
	while (first + traits.rows < head->count)
		study_row(head, first, shape, &traits, texts);
	traits.are_values = 2 * texts[true] < texts[false];
	traits.is_square = traits.rows <= shape->size &&
			   (!head->is_whole || traits.rows == shape->size ||
			    (shape->blank_rows_count && head->blanks_above[head->count]));
	return traits;
}

/* How many rows below `top` are named in it, from that column on; in its order, if `in_order`. */
static size_t count_matches(const struct head *head, size_t top, size_t column, bool in_order)
{
	const struct table_row *names = &head->rows[top];
	size_t matches = 0;

	for (size_t i = top + 1; i < head->count; i++) {
		struct table_cell name = head->rows[i].cells[0];
		size_t at = in_order ? column + i - top - 1 : column;
		size_t end = in_order && at < names->count ? at + 1 : names->count;

		while (at < end && strcasecmp(name.text, names->cells[at].text) != 0)
			at++;
		matches += name.length && at < end;
	}
	return matches;
}

/*
 * The top of any symmetric matrix repeats its side. So numbers are names only if the corner is
 * unlike the rest of the diagonal, or if they count the rows. Returns false to ask.
 */
static bool are_numbers_names(const struct head *head, size_t top, const struct matrix *shape,
			      const struct traits *traits, bool *are_names)
{
	const struct table_row *names = &head->rows[top];
	bool ascend = true, count_up = row_counts_up(names, shape->has_corner);

	*are_names =
		traits->is_square && shape->size > 1 &&
		(shape->has_corner ? cell_kind(head->links, names, 0) != CELL_NUMBER
				   : traits->has_empty_diagonal || (count_up && shape->size > 2));
	if (!*are_names || !shape->has_corner ||
	    strcasecmp(names->cells[0].text, table_cell(names + 1, 1).text) != 0)
		return true;
	*are_names = !names->cells[0].length && count_up && shape->size > 2;
	for (size_t i = 1; i <= shape->size; i++)
		ascend &= span_is_digits(span_of(names->cells[i].text)) &&
			  (i == 1 || strtod(names->cells[i - 1].text, NULL) <
					     strtod(names->cells[i].text, NULL));
	if (*are_names || names->cells[0].length || head->links->options.form ||
	    !(count_up || (ascend && shape->size > 3)))
		return true;
	return links_fail(head->links, names->line,
			  "the top and the side could be names or values; add --format matrix if "
			  "they are values, or write a word in the corner if they are names");
}

bool find_named_matrix(struct head *head)
{
	struct links *links = head->links;

	for (size_t top = 0; top + 1 < head->count; top++) {
		const struct table_row *names = &head->rows[top];
		size_t rows = head->count - top - 1;
		bool is_text = side_is_text(head, top + 1), found = is_text;
		/* Above named rows, the top may start with a name at once, as R writes it. */
		bool has_corner = count_matches(head, top, 0, !is_text) <=
				  count_matches(head, top, 1, !is_text);
		size_t matches = count_matches(head, top, has_corner, !is_text);
		struct matrix shape = {true, true, has_corner, .names_match = true};

		if (is_text ? 2 * matches >= rows && top_is_text(head, names) : matches == rows) {
			struct traits traits = study(head, top, &shape);

			if (!is_text && !are_numbers_names(head, top, &shape, &traits, &found))
				return false;
			links->is_matrix =
				found && traits.are_values && (matches > 1 || rows == shape.size);
		}
		if (links->is_matrix) {
			links->matrix = shape;
			/* In one order, the two need not be in one letter case. */
			links->matrix.names_match =
				shape.has_notes ||
				count_matches(head, top, has_corner, true) < rows ||
				strcmp(names[1].cells[0].text, names->cells[has_corner].text) == 0;
			head->first = top + 1;
		}
		if (links->is_matrix || !(stands_apart(head, top) || row_extent(names) == 1))
			break;
	}
	return true;
}

/* Where the names are, by the look of the first row and column. */
static struct matrix guess_shape(const struct head *head)
{
	const struct table_row *top = &head->rows[head->first];
	bool has_rows = head->first + 1 < head->count, has_corner = !top->cells[0].length;
	struct matrix shape = {.has_top = has_rows && top_is_text(head, top)};
	struct matrix numbered = {.has_top = true};

	shape.has_side = side_is_text(head, head->first + shape.has_top);
	shape.has_top |=
		has_rows && shape.has_side && (row_counts_up(top, 0) || row_counts_up(top, 1));
	shape.has_top |=
		has_rows && has_corner && table_cell(top + 1, 1).length && top[1].cells[0].length;
	shape.has_side |= shape.has_top && (has_corner || top->count + 1 == top[1].count);
	shape.has_corner = shape.has_top && shape.has_side && top->count >= head_model(head)->count;
	if (shape.has_top || shape.has_side || !has_rows || !row_counts_up(top, 0))
		return shape;

	/* A data frame is saved with the numbers of its columns. */
	struct traits traits = study(head, head->first, &numbered);
	bool is_sure = numbered.size > 3 || traits.is_symmetric || head->links->client.measure;

	return is_sure && traits.is_square && traits.has_empty_diagonal ? numbered : shape;
}

/* A graph may lack weights, so any narrow table may be a list. *is_sure is false to ask. */
static bool is_graph_matrix(const struct matrix *shape, struct traits traits, bool *is_sure)
{
	bool is_named = shape->has_top || shape->has_side, is_wide = shape->size > 3;

	if (shape->size < 3)
		return traits.is_square && traits.has_gaps && traits.has_empty_diagonal &&
		       !is_named;
	if (is_wide && traits.has_fractions && !shape->has_top)
		return true;
	/* A matrix that has lost a row, or gained one, is then refused as that. */
	if (!traits.is_square)
		return traits.has_empty_diagonal && is_wide && traits.rows > 2 &&
		       traits.rows <= shape->size + 1;
	if (is_wide && (traits.has_empty_diagonal || traits.is_binary || traits.is_symmetric))
		return true;
	*is_sure = traits.has_empty_diagonal ? is_named || traits.has_gaps || traits.is_symmetric
					     : !is_wide || shape->has_top;
	return traits.has_empty_diagonal;
}

/* A list of times or rates has ids in its first two columns, and few others. */
static bool is_cost_matrix(const struct matrix *shape, struct traits traits, bool *is_sure)
{
	if (!shape->has_top && (shape->size > 4 || shape->has_side || traits.has_fractions))
		return true;
	if (!traits.is_square)
		return traits.has_empty_diagonal && traits.rows > 1 &&
		       traits.rows <= shape->size + 1;
	*is_sure = shape->size != 3 || shape->has_top || traits.has_empty_diagonal ||
		   traits.has_least_diagonal || traits.is_symmetric || traits.has_gaps;
	return true;
}

bool find_other_matrix(struct head *head)
{
	struct links *links = head->links;
	struct matrix shape = guess_shape(head);
	struct traits traits = study(head, head->first, &shape);
	const struct table_row *top = &head->rows[head->first];
	bool is_graph = links->client.measure == MEASURE_WEIGHT, is_sure = true;
	bool names_a_value = shape.has_top && top->count == 3 &&
			     value_likeness(top->cells[2].text, MEASURE_WEIGHT) >= LIKELY;

	if (links->options.form || (!is_graph && head_model(head)->count < 3))
		links->is_matrix = true;
	else if (traits.are_values && !names_a_value)
		links->is_matrix = shape.slope ? traits.has_empty_diagonal
					       : (is_graph ? is_graph_matrix : is_cost_matrix)(
							 &shape, traits, &is_sure);

	/* Unlike names are the same nodes only if something shows it. If not, reading lists them.
	 */
	bool in_one_order =
		side_is_text(head, head->first + 1)
			? traits.has_empty_diagonal || row_counts_up(top, shape.has_corner)
			: traits.has_empty_diagonal && column_counts_up(head, head->first + 1, 0);

	shape.names_match =
		shape.has_top && shape.has_side && !links->options.form && !in_one_order;
	links->matrix = shape;
	head->first += links->is_matrix && shape.has_top;
	return is_sure || links_fail(links, top->line,
				     "the table is square; add --format matrix if it is a matrix, "
				     "or --columns 1,2,3 if each row is a link");
}
