#include <stdlib.h>

#include "common/links/parts.h"
#include "common/text.h"

enum {
	LONGEST_NUMBER = 64 /* with a unit */
};

const char *cell_unit(const struct links *links, struct table_cell cell, size_t *length)
{
	*length = links->client.is_unit ? strspn(cell.text, "0123456789.,+-eE") : 0;

	const char *unit =
		span_trimmed((struct span){cell.text + *length, cell.text + cell.length}).begin;

	unit += strncmp(unit, "\u202f", 3) == 0 ? 3 : 0; /* a narrow space */
	if (*length && *length < LONGEST_NUMBER && *unit && links->client.is_unit(unit))
		return unit;
	*length = cell.length;
	return "";
}

/* The cell without its unit, in `scratch` if need be. */
static struct table_cell number_of(const struct links *links, struct table_cell cell,
				   char scratch[LONGEST_NUMBER], const char **unit)
{
	size_t length;

	*unit = cell_unit(links, cell, &length);
	if (length == cell.length)
		return cell;
	scratch[length] = '\0';
	return (struct table_cell){memcpy(scratch, cell.text, length), length};
}

enum cell_kind cell_kind(const struct links *links, const struct table_row *row, size_t column)
{
	struct table_cell cell = table_cell(row, (int)column);
	char scratch[LONGEST_NUMBER];
	const char *unit;

	if (!cell.length)
		return CELL_EMPTY;
	if (table_is_number(number_of(links, cell, scratch, &unit)))
		return CELL_NUMBER;
	return word_is(cell.text, GAP_WORDS) || no_link_has(&links->options, cell.text, NULL)
		       ? CELL_GAP
		       : CELL_TEXT;
}

bool read_value(struct links *links, struct table_cell cell, struct link *link, bool *is_listed)
{
	static const char *const nouns[] = {"the weight", "the cost", "the rate"};
	const char *noun = nouns[links->client.measure];
	char scratch[LONGEST_NUMBER];
	struct table_cell number = number_of(links, cell, scratch, &link->unit);
	bool is_numeral = *cell.text >= '0' && *cell.text <= '9';

	*is_listed = no_link_has(&links->options, cell.text, NULL);
	link->gap =
		*is_listed || (!is_numeral && word_is(cell.text, "|" GAP_WORDS)) ? cell.text : NULL;
	if (link->gap)
		return true;
	if (dialect_number(&links->dialect, number, &link->value, links->file->name, link->line,
			   noun, links->problem)) {
		*is_listed = no_link_has(&links->options, cell.text, &link->value.value);
		link->gap = *is_listed ? cell.text : NULL;
		return true;
	}
	if (table_is_number(number))
		return false;
	return links_fail(links, link->line,
			  "%s is '%.60s', in column %d; expected a finite number%s%s", noun,
			  cell.text, link->column + 1,
			  !strpbrk(cell.text, "0123456789") ? ", or a word that --no-link lists"
			  : links->client.is_unit           ? " with no thousands separator"
						  : " with no unit or thousands separator",
			  links->is_matrix ? "" : ", or other --columns");
}

bool judge_zero(struct links *links, const struct link *link, bool unsaid, bool *is_link)
{
	enum measure measure = links->client.measure;
	enum zeros zeros = links->options.zeros;

	*is_link = measure != MEASURE_RATE && (zeros ? zeros == ZEROS_ARCS : unsaid);
	return zeros || measure != MEASURE_TIME ||
	       links_fail(links, link->line,
			  "the cost in column %d is zero; add --zeros none if such a link is "
			  "missing or was not measured, or --zeros arcs if it takes no time",
			  link->column + 1);
}

bool read_node(struct links *links, const char *name, enum role end, size_t line, uint32_t *node)
{
	struct decimal_text plain;

	if (!utf8_valid(name))
		return links_fail(links, line, NOT_UTF8, name);
	if (decimal_is_whole_real(name, strlen(name), &plain))
		name = plain.text;
	return links->client.node(links->client.context, name, end, line, node);
}

/* Below the header of a delimited table, a row of several cells may start with any character. */
static bool is_comment(const struct links *links, const struct splitter *splitter, struct span line)
{
	const char *first = skip_blanks(line.begin);
	char delimiter = links->dialect.delimiter;

	if (splitter->within_quotes || !strchr(links->dialect.comments, *first))
		return false;
	return links->options.comments || delimiter == SPACES || first[1] == ' ' ||
	       !(links->list.has_header || links->is_matrix) ||
	       !memchr(first, delimiter, (size_t)(line.end - first));
}

/* A table that is copied from Markdown may bring its code fence along. */
static int split_line(struct links *links, struct splitter *splitter, struct span line,
		      size_t number)
{
	if (!splitter->within_quotes && span_starts_with(line, "```"))
		return 0;
	return splitter_feed(splitter, line, number, links->problem);
}

int peek_row(struct links *links, struct splitter *splitter, size_t *offset, size_t *line)
{
	struct span text;
	int status = 0;

	while (!status && textfile_peek(links->file, offset, &text))
		if (++*line > links->dialect.prose_lines && !is_comment(links, splitter, text))
			status = split_line(links, splitter, text, *line);
	return status;
}

bool links_feed(struct links *links, struct span line, size_t number)
{
	struct splitter *splitter = &links->splitter;

	if (is_comment(links, splitter, line)) {
		if (!links->is_matrix)
			list_note_comment(links, line, number);
		return true;
	}

	int status = split_line(links, splitter, line, number);

	if (status <= 0)
		return status == 0;
	if (links->is_matrix)
		return matrix_read_row(links, &splitter->row);
	return !splitter->filled || list_read_row(links, &splitter->row);
}

/* Surest signs first: names along two edges, then a known header, then the look of the cells. */
static bool find_form(struct head *head)
{
	struct links *links = head->links;
	bool may_be_matrix = links->options.form != FORM_LIST && !links->options.columns;

	if (may_be_matrix && !find_named_matrix(head))
		return false;
	if (links->is_matrix || (links->options.form != FORM_MATRIX && find_known_header(head)))
		return true;
	while (head->first + 1 < head->count && is_title(head, head->first))
		head->first++;
	if (!skip_counts(head) || (may_be_matrix && !find_other_matrix(head)))
		return false;
	return links->is_matrix || (find_other_header(head) && refuse_adjacency_lists(head));
}

/* Keep what stands above the heading, and pass the lines up to the first link. */
static bool pass_top(struct links *links, const struct head *head)
{
	struct textfile *file = links->file;
	size_t last = head->first ? head->last_lines[head->first - 1] : links->dialect.prose_lines;
	size_t first_link = head->first < head->count ? head->rows[head->first].line : last;
	struct span line;
	size_t offset = 0;

	for (size_t number = 1; number < links->heading_line; number++)
		textfile_peek(file, &offset, &line);
	links->titles = xstrndup(file->unread.begin, offset);
	while (file->line < last)
		textfile_line(file, &line);
	while (file->line + 1 < first_link && textfile_line(file, &line))
		if (!links_feed(links, line, file->line))
			return false;
	dialect_note_marks(&links->dialect, file->unread);
	return true;
}

bool links_open(struct links *links)
{
	const struct links_options *options = &links->options;
	struct textfile *file = links->file;
	struct head *head = xcalloc(1, sizeof *head);

	head->links = links;
	links->choice = (struct column_choice){options->columns, links->client.measure, file->name,
					       .problem = links->problem};
	links->dialect = (struct dialect){.delimiter = options->delimiter,
					  .may_be_typed = true,
					  .comments = options->comments ? options->comments : "#%",
					  .is_unit = links->client.is_unit};
	dialect_find(&links->dialect, textfile_ahead(file, TABLE_SAMPLE_BYTES));
	links->splitter = (struct splitter){.name = file->name,
					    .delimiter = links->dialect.delimiter,
					    .is_unit = links->client.is_unit};

	bool sound = (!links->dialect.is_in_doubt ||
		      links_fail(links, 0,
				 "the rows split evenly at ',' and at ';'; add --delimiter ',' or "
				 "--delimiter ';'")) &&
		     head_take(head) && find_form(head) &&
		     (links->is_matrix ? matrix_open : list_open)(head) && pass_top(links, head);

	head_free(head);
	return sound;
}

bool links_finish(struct links *links)
{
	return splitter_finish(&links->splitter, links->problem) &&
	       (links->is_matrix ? matrix_finish : list_finish)(links);
}

bool links_read(struct links *links)
{
	struct span line;

	while (textfile_line(links->file, &line))
		if (!links_feed(links, line, links->file->line))
			return false;
	return links_finish(links);
}

void links_close(struct links *links)
{
	splitter_free(&links->splitter);
	column_choice_free(&links->choice);
	matrix_free(&links->matrix);
	free((void *)links->list.header.cells);
	free(links->row_nodes);
	free(links->heading);
	free(links->titles);
}
