/* A matrix: the cell in row i and column j is the link from i to j. */
#include <stdio.h>
#include <stdlib.h>

#include "common/links/parts.h"

enum {
	NAMES_LISTED_BYTES = 240,
	RARE_SHARE = 20 /* zeros in fewer than one of so many cells may be distances */
};

struct matrix_cells {
	struct table_row top;
	uint32_t nodes[TABLE_MAX_COLUMNS];   /* by column */
	uint32_t columns[TABLE_MAX_COLUMNS]; /* by node, plus 1; 0 if it has none */
	bool has_row[TABLE_MAX_COLUMNS];     /* by column */
	char only_side[NAMES_LISTED_BYTES + 80];
	size_t only_side_line;

	/* Off the diagonal. */
	uint64_t gaps, zeros, minus_ones, negatives;
	size_t zero_line, negative_line; /* of the last */
	bool has_links[2];               /* below it, and above it */
};

static void list_name(char *list, const char *name)
{
	size_t used = strlen(list);

	if (used < NAMES_LISTED_BYTES)
		sprintf(list + used, "%s'%.60s'%s", used ? ", " : "", name,
			used + strnlen(name, 60) + 4 >= NAMES_LISTED_BYTES ? " ..." : "");
}

static bool name_column(struct links *links, size_t column, const char *name, size_t line)
{
	struct matrix_cells *cells = links->matrix.cells;
	uint32_t *node = &cells->nodes[column];

	if (!read_node(links, name, ROLE_TO, line, node))
		return false;
	if (*node == LEFT_OUT)
		return true;
	if (!*name)
		return links_fail(links, line, "a node has no name; name all of them or none");
	if (cells->columns[*node])
		return links_fail(links, line,
				  "two nodes are named '%.60s'; expected distinct names", name);
	cells->columns[*node] = (uint32_t)column + 1;
	return true;
}

static bool refuse_rows(struct links *links, size_t line, size_t rows)
{
	return links_fail(links, line,
			  "the matrix is not square: it has %zu rows and %zu columns; if each row "
			  "is a link, add --columns",
			  rows, links->matrix.size);
}

/* The first row needs the names of all, so this reads ahead. It also sizes a typed triangle. */
static bool read_side(struct links *links, size_t first_line)
{
	struct matrix *matrix = &links->matrix;
	struct splitter splitter = links->splitter;
	size_t offset = 0, line = 0, rows = 0;
	size_t most = matrix->slope > 0 && !matrix->has_top ? TABLE_MAX_COLUMNS : matrix->size;
	int status = 0;

	while (rows < most && status >= 0 &&
	       (status = peek_row(links, &splitter, &offset, &line)) > 0) {
		if (line < first_line || !splitter.filled)
			continue;
		if (matrix->has_side && !name_column(links, rows, splitter.row.cells[0].text, line))
			status = -1;
		rows++;
	}
	splitter_free(&splitter);
	matrix->size = most == TABLE_MAX_COLUMNS ? rows : matrix->size;
	return status >= 0 && (rows == matrix->size || refuse_rows(links, first_line, rows));
}

bool matrix_open(struct head *head)
{
	struct links *links = head->links;
	struct matrix *matrix = &links->matrix;
	struct matrix_cells *cells = matrix->cells = xcalloc(1, sizeof *cells);
	const struct table_row *first = &head->rows[head->first], *top = first - matrix->has_top;
	bool by_side = matrix->has_side && !matrix->names_match &&
		       (!matrix->has_top || cell_kind(links, first, 0) != CELL_NUMBER);

	links->has_names = matrix->has_top || matrix->has_side;
	links->heading_line = top->line;
	cells->top = row_copy(matrix->has_top ? top : &(struct table_row){0});
	links->row_nodes = xmalloc(TABLE_MAX_COLUMNS, sizeof *links->row_nodes);
	/* A unit may also follow each name, as in "Oslo (Gbit/s)". */
	const char *corner = table_cell(&cells->top, 0).text,
		   *name = table_cell(&cells->top, matrix->has_corner).text;

	links->heading =
		xstrdup(matrix->has_corner && *corner ? corner : name + strcspn(name, "(["));
	if (links->options.where[0])
		return links_fail(links, top->line,
				  "--where is for a row for each link, and this is a matrix");
	if ((by_side || (matrix->slope > 0 && !matrix->has_top)) && !read_side(links, first->line))
		return false;
	if (by_side && matrix->has_top)
		remark_add(&links->choice.remark, "the columns are named otherwise than the rows, "
						  "so the nodes have the rows' names");
	for (size_t i = 0; !by_side && i < matrix->size; i++) {
		struct decimal_text number = decimal_format((int64_t)i + !links->client.measure, 0);

		if (!name_column(links, i,
				 matrix->has_top ? top->cells[i + matrix->has_corner].text
						 : number.text,
				 top->line))
			return false;
	}
	return matrix->size ||
	       links_fail(links, top->line, "this row holds no values; expected a matrix");
}

/* Which column is the row's own. *place is SIZE_MAX if the row is not in use. */
static bool place_row(struct links *links, const struct table_row *row, size_t *place)
{
	struct matrix *matrix = &links->matrix;
	struct matrix_cells *cells = matrix->cells;
	const char *name = row->cells[0].text;
	uint32_t node = matrix->rows < matrix->size ? cells->nodes[matrix->rows] : LEFT_OUT;

	*place = SIZE_MAX;
	if (!matrix->names_match && matrix->rows == matrix->size)
		return refuse_rows(links, row->line, matrix->rows + 1);
	if (matrix->names_match && !read_node(links, name, ROLE_FROM, row->line, &node))
		return false;
	if (node == LEFT_OUT)
		return true;
	*place = (node < matrix->size ? (size_t)cells->columns[node] : 0) - 1;
	if (*place == SIZE_MAX) {
		cells->only_side_line = *cells->only_side ? cells->only_side_line : row->line;
		list_name(cells->only_side, name);
		return true;
	}
	if (cells->has_row[*place])
		return links_fail(links, row->line,
				  "two rows are named '%.60s'; expected distinct names", name);
	links->row_nodes[links->row_node_count++] = node;
	return cells->has_row[*place] = true;
}

static bool read_cell(struct links *links, struct table_cell cell, struct link *link, bool is_above)
{
	struct matrix_cells *cells = links->matrix.cells;
	bool is_loop = link->ends[0] == link->ends[1], is_link = true, is_listed;

	if (!read_value(links, cell, link, &is_listed))
		return false;
	if (is_loop)
		return link->gap || link->value.value == 0 ||
		       links->client.link(links->client.context, link);
	cells->gaps += link->gap != NULL;
	if (link->gap)
		return true;
	if (link->value.value < 0) {
		cells->minus_ones += link->value.value == -1;
		cells->negatives++;
		cells->negative_line = link->line;
	} else if (link->value.value == 0) {
		cells->zeros++;
		cells->zero_line = link->line;
		if (!judge_zero(links, link, false, &is_link))
			return false;
	}
	cells->has_links[is_above] |= is_link && link->value.value != 0;
	return !is_link || links->client.link(links->client.context, link);
}

bool matrix_read_row(struct links *links, const struct table_row *row)
{
	struct matrix *matrix = &links->matrix;
	struct matrix_cells *cells = matrix->cells;
	size_t side = matrix->has_side, count = row->count - side, size = matrix->size, place;

	if (!row_extent(row) &&
	    (!matrix->blank_rows_count || row->count < 2 || matrix->rows == size))
		return true;
	if (!place_row(links, row, &place))
		return false;

	bool in_use = place != SIZE_MAX;
	size_t own = in_use ? place : matrix->rows,
	       skipped = matrix->slope < 0 && count < size ? size - count : 0;
	size_t least = matrix->slope > 0 ? own : matrix->slope < 0 ? size - own - 1 : size;

	matrix->rows++;
	if (in_use && (count < least || (row_extent(row) > size + side && !matrix->has_notes)))
		return links_fail(
			links, row->line,
			"the matrix is not square: this row has %zu values; expected %zu%s", count,
			size, links->dialect.delimiter == SPACES ? "; " SPACES_ADVICE : "");
	for (size_t i = skipped; i < size; i++) {
		struct link link = {.line = row->line, .column = (int)(side + i - skipped)};
		struct table_cell cell = table_cell(row, link.column);

		link.ends[0] = in_use ? cells->nodes[place] : LEFT_OUT;
		link.ends[1] = cells->nodes[i];
		/* Cells that are not in use still show whether the whole is a triangle. */
		if (!in_use || link.ends[1] == LEFT_OUT)
			cells->has_links[i > own] |= i != own && strtod(cell.text, NULL) > 0 &&
						     table_is_number(cell) &&
						     !no_link_has(&links->options, cell.text, NULL);
		else if (!read_cell(links, cell, &link, i > own))
			return false;
	}
	return true;
}

static bool check_rows(struct links *links)
{
	const struct matrix *matrix = &links->matrix;
	const struct matrix_cells *cells = matrix->cells;
	char only_top[sizeof cells->only_side] = "";

	if (!matrix->names_match)
		return matrix->rows == matrix->size ||
		       refuse_rows(links, links->file->line, matrix->rows);
	for (size_t i = 0; i < matrix->size; i++)
		if (cells->nodes[i] != LEFT_OUT && !cells->has_row[i])
			list_name(only_top, cells->top.cells[i + matrix->has_corner].text);
	return (!*only_top && !*cells->only_side) ||
	       links_fail(links, *cells->only_side ? cells->only_side_line : cells->top.line,
			  "%sthe names differ between top and side: %s%s%s%s%s; correct them%s",
			  matrix->rows == matrix->size ? "" : "the matrix is not square, and ",
			  *cells->only_side ? "only the side has " : "", cells->only_side,
			  *cells->only_side && *only_top ? ", and " : "",
			  *only_top ? "only the top has " : "", only_top,
			  links->client.measure
				  ? ", leave them out with --without, or choose others with --nodes"
				  : "");
}

/* Only the whole of a graph's matrix shows how it writes that there is no arc. */
bool matrix_finish(struct links *links)
{
	const struct matrix_cells *cells = links->matrix.cells;
	uint64_t size = links->matrix.size;

	links->is_triangle = cells->has_links[0] != cells->has_links[1];
	if (!check_rows(links))
		return false;
	if (links->client.measure != MEASURE_WEIGHT)
		return true;
	if (cells->zeros && !links->options.zeros &&
	    ((cells->gaps && !links->matrix.slope) ||
	     cells->zeros * RARE_SHARE < size * (size - 1)))
		return links_fail(links, cells->zero_line,
				  "a cell off the diagonal is zero, though %s; add --zeros none if "
				  "that is no arc, or --zeros arcs if it is one of weight 0",
				  cells->gaps ? "others are blank, NA or the like" : "few are");
	return cells->minus_ones < 2 || cells->negatives > cells->minus_ones || cells->gaps ||
	       cells->zeros || links->options.no_link_count ||
	       links_fail(links, cells->negative_line,
			  "some cells are -1; add --no-link -1 if that is no arc, or --no-link '' "
			  "if it is a weight");
}

void matrix_free(struct matrix *matrix)
{
	if (matrix->cells)
		free((void *)matrix->cells->top.cells);
	free(matrix->cells);
}
