/* Adjacency matrices: the cell in row i and column j is the weight of the arc from i to j. */
#include <stdlib.h>

#include "common/graph/columns.h"
#include "common/graph/names.h"

#define NO_ARC "|inf|+inf|infinity|∞|na|-"

/* Where a matrix has its names. */
struct shape {
	bool has_top;    /* a row of names */
	bool has_side;   /* a column of names */
	bool has_corner; /* the top row has a cell above that column */
};

static const struct shape shapes[] = {
	{true, true, true},   {true, true, false},   {true, false, false},
	{false, true, false}, {false, false, false},
};

/* What speaks for a sample that has a matrix's shape being one, from least to most. */
enum evidence {
	WRONG_SHAPE,
	NO_EVIDENCE,
	EMPTY_DIAGONAL, /* of three columns, which an edge list may have by chance */
	MATRIX_PATTERN,
	MATCHING_NAMES,
};

struct matrix {
	struct shape shape;
	enum evidence evidence;
	size_t size;

	bool *has_row;
	unsigned char
		*zeros;  /* a bit for each cell off the diagonal that is 0, by rows as listed */
	uint32_t *tails; /* of the rows as listed */
	size_t rows, zeros_capacity;
	bool has_zeros, has_gaps, has_arcs[2]; /* below the diagonal, and above it */
};

static bool is_no_arc(struct span cell)
{
	return column_is_called(cell, NO_ARC);
}

static bool is_zero(struct table_cell cell)
{
	return table_is_number(cell) && strcspn(cell.text, "123456789") >= strcspn(cell.text, "eE");
}

static size_t size_for(const struct sample *sample, struct shape shape)
{
	const struct table_row *first = &sample->rows[0];

	return shape.has_top ? row_width(first) - shape.has_corner : first->count - shape.has_side;
}

static bool is_in_top(const struct sample *sample, struct shape shape, const char *name)
{
	for (size_t i = shape.has_corner; i < sample->rows[0].count; i++)
		if (strcmp(sample->rows[0].cells[i].text, name) == 0)
			return true;
	return false;
}

/* Names are words, or count from 0 or 1; the corner is no number. */
static bool may_be_top(const struct table_row *top, struct shape shape)
{
	uint64_t start = 0, number;

	if (shape.has_corner)
		return !table_is_number(top->cells[0]);
	for (int i = 0; (size_t)i < row_width(top); i++) {
		if (cell_is_word(top, i) && !is_no_arc(cell_span(top, i)))
			continue;
		if (!name_to_number(top->cells[i].text, top->cells[i].length, &number))
			return false;
		start = i ? start : number;
		if (top->count < 3 || start > 1 || number != start + (uint64_t)i)
			return false;
	}
	return true;
}

/* What the rows of a sample have in common. */
struct traits {
	size_t rows;
	bool fit, names_match, names_are_words, empty_diagonal, binary, has_gaps;
};

static void study_row(struct traits *traits, const struct table_row *row, struct shape shape,
		      size_t size)
{
	traits->fit &=
		row->count >= size + shape.has_side && row_width(row) <= size + shape.has_side;
	traits->names_are_words &= cell_is_word(row, 0) && !is_no_arc(cell_span(row, 0));
	for (size_t column = 0; traits->fit && column < size; column++) {
		int index = (int)column + shape.has_side;
		struct table_cell cell = table_cell(row, index);
		bool is_gap = is_no_arc(cell_span(row, index));

		traits->fit = is_gap || table_is_number(cell);
		traits->has_gaps |= is_gap && column < 2;
		traits->binary &= is_zero(cell) || strcmp(cell.text, "1") == 0;
		traits->empty_diagonal &= column != traits->rows || is_gap || is_zero(cell);
	}
	traits->rows++;
}

static bool is_symmetric(const struct sample *sample)
{
	for (int i = 0; (size_t)i < sample->count; i++)
		for (int j = 0; j < i; j++)
			if (strcmp(table_cell(&sample->rows[i], j).text,
				   table_cell(&sample->rows[j], i).text) != 0)
				return false;
	return true;
}

/* Then a bad cell, a missing row or a row of totals is an error in a matrix, not an edge list. */
static bool starts_as_named_matrix(const struct sample *sample, struct shape shape)
{
	for (size_t i = 1; i <= 2; i++)
		if (!shape.has_top || !shape.has_side || i >= sample->count ||
		    !cell_is_word(&sample->rows[i], 0) ||
		    !is_in_top(sample, shape, sample->rows[i].cells[0].text))
			return false;
	return !cell_is_word(&sample->rows[1], 1) &&
	       sample->rows[1].count > size_for(sample, shape);
}

static enum evidence weigh_evidence(const struct sample *sample, struct shape shape)
{
	struct traits traits = {0, true, shape.has_top && shape.has_side, true, true, true, false};

	if (sample->count <= shape.has_top || (shape.has_top && !may_be_top(sample->rows, shape)))
		return WRONG_SHAPE;

	size_t size = size_for(sample, shape);

	for (size_t i = shape.has_top; i < sample->count; i++) {
		traits.rows += shape.has_side ? 0 : sample->blanks_above[i];
		traits.names_match &= is_in_top(sample, shape, sample->rows[i].cells[0].text);
		study_row(&traits, &sample->rows[i], shape, size);
	}

	size_t spare_rows = shape.has_side ? 0 : sample->blanks_below;
	bool is_square =
		traits.rows <= size && (!sample->is_whole || traits.rows + spare_rows >= size);

	if (traits.fit && is_square ? traits.names_match && size >= 2
				    : starts_as_named_matrix(sample, shape))
		return MATCHING_NAMES;
	if (!traits.fit || !is_square ||
	    (shape.has_side && !shape.has_top && !traits.names_are_words))
		return WRONG_SHAPE;
	if (size < 3 || !(traits.empty_diagonal || (traits.binary && size > 3)))
		return NO_EVIDENCE;
	if (size > 3 || shape.has_top || shape.has_side || traits.has_gaps || is_symmetric(sample))
		return MATRIX_PATTERN;
	return EMPTY_DIAGONAL;
}

/* If no shape fits, the first cells choose one, and reading finds what is wrong. */
static struct matrix find_shape(const struct sample *sample)
{
	bool has_names = sample->count > 1 && cell_is_word(&sample->rows[0], 1) &&
			 !is_no_arc(cell_span(&sample->rows[0], 1));
	struct matrix best = {
		.shape = {has_names, has_names && cell_is_word(&sample->rows[1], 0), false}};

	best.shape.has_corner =
		best.shape.has_side && sample->rows[0].count >= sample->rows[1].count;
	for (size_t i = 0; i < COUNT_OF(shapes); i++) {
		enum evidence evidence = weigh_evidence(sample, shapes[i]);

		if (evidence > best.evidence)
			best = (struct matrix){.shape = shapes[i], .evidence = evidence};
	}
	best.size = size_for(sample, best.shape);
	return best;
}

static bool top_names_columns(const struct table_row *top)
{
	struct column *columns = xcalloc(top->count, sizeof *columns);
	int index[ROLE_COUNT];
	bool names_weight = false;

	for (size_t i = 0; i < top->count; i++) {
		columns[i].name = top->cells[i].text;
		names_weight |= weight_likeness(columns[i].name) == CERTAIN;
	}

	bool names_ends = find_ends(columns, top->count, index) == CERTAIN;

	free(columns);
	return names_ends || names_weight;
}

bool is_matrix(const struct rows *rows)
{
	struct reader *reader = rows->reader;

	if (reader->options->format || reader->columns.given || reader->comments.is_konect)
		return reader->format == GRAPH_MATRIX;

	struct matrix matrix = find_shape(&rows->sample);

	if (matrix.evidence == MATCHING_NAMES)
		return true;
	if (matrix.evidence == WRONG_SHAPE || top_names_columns(&rows->sample.rows[0]))
		return false;
	if (matrix.evidence == EMPTY_DIAGONAL ||
	    (matrix.evidence == NO_EVIDENCE && matrix.size > 3))
		reader_remark(reader, "the table is square, but each row was read as an arc; "
				      "--format matrix reads it as an adjacency matrix");
	return matrix.evidence == MATRIX_PATTERN;
}

static bool add_name(struct reader *reader, struct span name)
{
	uint32_t known = names_count(reader->names), vertex;

	if (!span_length(name))
		return reader_fail(reader, "a row or a column has no name; expected a vertex");
	return reader_vertex_name(reader, name, &vertex) &&
	       (vertex == known ||
		reader_fail(reader, "'%.*s' comes twice; expected each vertex once", SHOWN(name)));
}

/* Rows that are named as the columns are may come in any order. */
static bool find_tail(struct reader *reader, struct matrix *matrix, const struct table_row *row,
		      uint32_t *tail)
{
	struct span name = cell_span(row, 0);

	*tail = (uint32_t)matrix->rows;
	if (matrix->rows >= matrix->size)
		return reader_fail(reader, "too many rows; expected %zu, as there are columns",
				   matrix->size);
	if (matrix->evidence != MATCHING_NAMES)
		return !matrix->shape.has_side || add_name(reader, name);
	*tail = names_find(reader->names, name.begin, span_length(name));
	if (*tail == NO_VERTEX || matrix->has_row[*tail])
		return reader_fail(reader,
				   "found the row '%.*s'; expected one for each column's name",
				   SHOWN(name));
	return matrix->has_row[*tail] = true;
}

static size_t bytes_a_row(const struct matrix *matrix)
{
	return matrix->size / 8 + 1;
}

/* Start the next row, and return its bits in `zeros`. */
static unsigned char *add_row(struct matrix *matrix, uint32_t tail)
{
	size_t bytes = bytes_a_row(matrix);

	matrix->zeros = xgrow(matrix->zeros, &matrix->zeros_capacity, matrix->rows + 1, bytes);
	matrix->tails[matrix->rows] = tail;
	return memset(matrix->zeros + bytes * matrix->rows++, 0, bytes);
}

static bool read_row(struct rows *rows, struct matrix *matrix, const struct table_row *row)
{
	struct reader *reader = rows->reader;
	size_t side = matrix->shape.has_side;
	struct decimal weight;
	uint32_t tail;

	if (row->count < matrix->size + side || row_width(row) > matrix->size + side)
		return reader_fail(reader,
				   "the row has %zu cells; expected %zu, as in a square matrix",
				   row->count, matrix->size + side);
	if (!find_tail(reader, matrix, row, &tail))
		return false;

	unsigned char *zeros = add_row(matrix, tail);

	for (uint32_t head = 0; head < matrix->size; head++) {
		if (is_no_arc(cell_span(row, (int)(head + side)))) {
			matrix->has_gaps |= head != tail;
		} else if (!rows_weight(rows, row, (int)(head + side), &weight)) {
			return false;
		} else if (weight.value != 0) {
			matrix->has_arcs[head > tail] |= head != tail;
			if (!reader_add_arc(reader, tail, head, &weight, false))
				return false;
		} else if (head != tail) {
			zeros[head / 8] |= (unsigned char)(1 << head % 8);
			matrix->has_zeros = true;
		}
	}
	return true;
}

static bool read_cells(struct rows *rows, struct matrix *matrix)
{
	struct table_row row;
	int status;

	do {
		status = rows_next(rows, &row);
		/* Without a name, the row of a vertex that no arc leaves is blank. */
		for (size_t i = 0;
		     !matrix->shape.has_side && i < rows->blanks && matrix->rows < matrix->size;
		     i++) {
			add_row(matrix, (uint32_t)matrix->rows);
			matrix->has_gaps = true;
		}
	} while (status > 0 && read_row(rows, matrix, &row));
	return status == 0 &&
	       (matrix->rows == matrix->size ||
		reader_fail(rows->reader,
			    "the matrix has %zu rows and %zu columns; expected a square one",
			    matrix->rows, matrix->size));
}

/* Only the whole matrix shows whether 0 is its way to write that there is no arc. */
static bool settle_zeros(struct reader *reader, const struct matrix *matrix)
{
	enum matrix_zeros zeros = reader->options->zeros;
	bool are_arcs = zeros ? zeros == ZEROS_ARCS : matrix->has_gaps;

	if (!zeros && matrix->has_zeros)
		reader_remark(
			reader, "a zero off the diagonal was taken for %s",
			are_arcs
				? "an arc, as other cells are blank or inf; --zeros none drops them"
				: "no arc; --zeros arcs makes it one of weight 0");
	for (size_t row = 0; are_arcs && row < matrix->size; row++)
		for (uint32_t head = 0; head < matrix->size; head++)
			if (matrix->zeros[row * bytes_a_row(matrix) + head / 8] >> head % 8 & 1 &&
			    !reader_add_arc(reader, matrix->tails[row], head,
					    &(struct decimal){.exact = true}, false))
				return false;
	return true;
}

static bool read_top(struct rows *rows, const struct matrix *matrix)
{
	struct table_row top;

	rows_next(rows, &top);
	if (matrix->shape.has_side && matrix->evidence != MATCHING_NAMES) {
		reader_remark(rows->reader,
			      "the rows and the columns have different names, so both "
			      "were taken to be in one order, with the rows' names");
		return true;
	}
	for (size_t i = 0; i < matrix->size; i++)
		if (!add_name(rows->reader, cell_span(&top, (int)i + matrix->shape.has_corner)))
			return false;
	return true;
}

bool read_matrix(struct rows *rows)
{
	struct reader *reader = rows->reader;
	struct matrix matrix = find_shape(&rows->sample);
	const struct graph_options *options = reader->options;

	reader->format = GRAPH_MATRIX;
	if (!rows->sample.count || !matrix.size)
		return reader_fail(reader, "the file holds no graph; expected a square matrix");
	if (rows->sample.rows[0].count > TABLE_MAX_COLUMNS)
		return reader_fail(reader, "too many columns; the limit is %d", TABLE_MAX_COLUMNS);
	if (!options->format &&
	    (matrix.evidence != MATCHING_NAMES || !cell_is_word(rows->sample.rows, 1)))
		reader_remark(reader,
			      "this was read as an adjacency matrix of %zu vertices; --format %s "
			      "reads each row as an arc",
			      matrix.size, rows->table ? "csv" : "edges");
	reader->vertices = (uint32_t)matrix.size;
	reader->names = matrix.shape.has_top || matrix.shape.has_side ? names_create() : NULL;
	matrix.has_row = xcalloc(matrix.size, sizeof *matrix.has_row);
	matrix.tails = xmalloc(matrix.size, sizeof *matrix.tails);

	bool sound = (!matrix.shape.has_top || read_top(rows, &matrix)) &&
		     read_cells(rows, &matrix) && settle_zeros(reader, &matrix);

	if (matrix.has_arcs[0] != matrix.has_arcs[1] && !reader->arcs.mirrored &&
	    !options->directed)
		reader_remark(reader,
			      "only one half of the matrix is filled in, so each arc goes one "
			      "way; --undirected lets it go both");
	free(matrix.has_row);
	free(matrix.tails);
	free(matrix.zeros);
	return sound;
}
