/* A list: a row for each link. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/links/parts.h"

static bool find_other_columns(struct links *links, const struct column *columns, size_t count)
{
	struct list *list = &links->list;

	for (int i = (int)count - 1; i >= 0; i--) {
		const struct direction_words *words = direction_words(columns[i].name);

		/* A column such as "type" counts only if no other is sure to tell. */
		if (words && !links->options.directed && (!list->direction || words->forward)) {
			list->direction = words;
			list->direction_column = i;
		}
		if (links->client.is_unit && word_is(columns[i].name, "unit|units"))
			list->unit_column = i;
	}
	for (int i = 0; links->options.where[i]; i++) {
		const char *condition = links->options.where[i];
		char *name = xstrndup(condition, strcspn(condition, "="));

		list->where_columns[i] = find_column(columns, count, name);
		free(name);
		if (list->where_columns[i] < 0)
			return links_fail(links, links->heading_line,
					  "--where is '%.60s'; expected a column's name, or a "
					  "position from 1 to %zu, before the '='",
					  condition, count);
	}
	return true;
}

/* A delimiter within "(0, 1)" cuts it in two, unless it is quoted. */
static bool check_tuples(const struct head *head)
{
	const struct table_row *row = head_model(head);
	const char *name = row->cells[0].text;

	return !*name || !strchr("([", *name) || strpbrk(name, ")]") ||
	       links_fail(head->links, row->line,
			  "'%.40s' starts a tuple that the delimiter cuts; put quotes around each "
			  "name, and no brackets around the row",
			  name);
}

static bool has_dictionaries(const struct head *head)
{
	for (size_t i = head->first; i < head->count; i++)
		if (head->rows[i].count > 2)
			return !head->links->list.header.count &&
			       *head->rows[i].cells[2].text == '{';
	return false;
}

bool list_open(struct head *head)
{
	struct links *links = head->links;
	const struct links_options *options = &links->options;
	struct list *list = &links->list;
	const struct table_row *header = list->header.count ? &list->header : NULL;
	size_t count;
	struct column *columns = survey_columns(head, header, &count);

	links->has_names = true;
	links->choice.line = links->heading_line =
		header ? header->line : head->rows[head->first].line;
	list->unit_column = list->direction_column = -1;
	list->width = header && !options->columns ? header->count + list->has_row_names : count;
	if (!header && head_model(head)->count > count)
		list->width = head_model(head)->count;

	bool has_keys = list->has_dictionaries = has_dictionaries(head);
	bool sound = check_tuples(head) &&
		     (has_keys ? choose_dictionary_key(head)
			       : choose_columns(&links->choice, columns, count)) &&
		     find_other_columns(links, columns, count);
	int value = links->choice.index[ROLE_WEIGHT];

	links->heading = xstrdup(sound && !has_keys && value >= 0 ? columns[value].name : "");
	links->is_plain = !has_keys && !list->direction && !options->where[0] &&
			  !options->no_link_count && options->zeros != ZEROS_NONE &&
			  links->dialect.delimiter != MARKDOWN;
	free(columns);
	return sound;
}

/* Conditions on one column are alternatives; those on different columns must all hold. */
static bool meets_conditions(const struct links *links, const struct table_row *row)
{
	const char *const *where = links->options.where;
	const int *columns = links->list.where_columns;

	for (int i = 0; where[i]; i++) {
		bool holds = false;

		for (int j = 0; where[j] && !holds; j++)
			holds = columns[j] == columns[i] && strcmp(table_cell(row, columns[j]).text,
								   strchr(where[j], '=') + 1) == 0;
		if (!holds)
			return false;
	}
	return true;
}

/* As in files that were joined end to end. */
static bool repeats_header(const struct table_row *header, const struct table_row *row)
{
	for (size_t i = 0; i < header->count; i++)
		if (strcmp(table_cell(row, (int)i).text, header->cells[i].text) != 0)
			return false;
	return header->count;
}

static bool check_row(struct links *links, const struct table_row *row)
{
	const int *index = links->choice.index;
	bool is_spaced = links->dialect.delimiter == SPACES;
	size_t extent = row_extent(row), width = links->list.width;

	if (!table_cell(row, index[ROLE_FROM]).length || !table_cell(row, index[ROLE_TO]).length)
		return links_fail(links, row->line,
				  "the row is no link; expected two names, in columns %d and %d",
				  index[ROLE_FROM] + 1, index[ROLE_TO] + 1);
	/* Among spaces, a missing cell shifts those after it. */
	if (extent <= width &&
	    !(is_spaced && links->list.header.count && extent < width && extent > 2 &&
	      (int)extent > index[ROLE_WEIGHT] && index[ROLE_WEIGHT] > 2))
		return true;
	return links_fail(links, row->line, "the row has %zu cells, and the %s %zu; %s", extent,
			  links->list.header.count ? "header" : "first rows", width,
			  is_spaced ? SPACES_ADVICE
				    : "put quotes around a cell that holds the delimiter");
}

static bool read_direction(struct links *links, const struct table_row *row, struct link *link)
{
	const struct direction_words *words = links->list.direction;
	const char *word = table_cell(row, links->list.direction_column).text;

	link->both_ways = word_is(word, words->both_ways);
	if (words->backward && word_is(word, words->backward)) {
		uint32_t from = link->ends[0];

		link->ends[0] = link->ends[1];
		link->ends[1] = from;
		return true;
	}
	return link->both_ways || !words->forward || word_is(word, words->forward) ||
	       links_fail(links, row->line,
			  "'%.40s' is '%.40s'; expected yes or no, or --directed to use each link "
			  "as listed",
			  table_cell(&links->list.header, links->list.direction_column).text, word);
}

static bool add_link(struct links *links, const struct table_row *row, struct link *link)
{
	struct table_cell cell = table_cell(row, link->column);
	char attribute[ATTRIBUTE_BYTES];
	bool is_link = true, is_listed = false;

	if (links->list.attribute && !find_attribute(links, row, attribute))
		return false;
	if (links->list.attribute) {
		cell = (struct table_cell){attribute, strlen(attribute)};
		link->column = cell.length ? link->column : -1; /* networkx then takes 1 */
	}
	if (link->column >= 0 && !read_value(links, cell, link, &is_listed))
		return false;
	if (!link->gap && link->value.value == 0 && !judge_zero(links, link, true, &is_link))
		return false;
	is_link &= !is_listed && !(link->gap && word_is(link->gap, INFINITE_WORDS));
	link->unit = *link->unit ? link->unit : table_cell(row, links->list.unit_column).text;
	return (!links->list.direction || read_direction(links, row, link)) &&
	       (!is_link || links->client.link(links->client.context, link));
}

bool list_read_row(struct links *links, const struct table_row *row)
{
	const int *index = links->choice.index;
	struct link link = {.value = {1, 0, true, 1},
			    .unit = "",
			    .line = row->line,
			    .column = index[ROLE_WEIGHT]};

	if (repeats_header(&links->list.header, row))
		return true;
	links->rows++;
	if (!meets_conditions(links, row))
		return true;
	links->list.found = true;
	for (int end = ROLE_FROM; end <= ROLE_TO; end++) {
		struct table_cell name = table_cell(row, index[end]);

		if (name.length && !read_node(links, name.text, end, row->line, &link.ends[end]))
			return false;
		links->list.has_marked_name |=
			name.length && strchr(links->dialect.comments, *name.text);
	}
	if (link.ends[0] == LEFT_OUT || link.ends[1] == LEFT_OUT)
		return true;
	return check_row(links, row) &&
	       ((link.ends[0] == link.ends[1] && links->client.measure != MEASURE_WEIGHT) ||
		add_link(links, row, &link));
}

void list_note_comment(struct links *links, struct span line, size_t number)
{
	struct splitter splitter = {.delimiter = links->dialect.delimiter};
	int value = links->choice.index[ROLE_WEIGHT];
	struct problem ignored;

	if (links->list.comment_line || links->options.comments)
		return;
	if (splitter_feed(&splitter, line, number, &ignored) > 0 &&
	    splitter.row.cells[0].length > 1 && !is_blank(splitter.row.cells[0].text[1]) &&
	    splitter.row.count == links->list.width &&
	    (value < 0 || links->list.attribute ||
	     cell_kind(links, &splitter.row, (size_t)value) == CELL_NUMBER))
		links->list.comment_line = number;
	splitter_free(&splitter);
}

bool list_finish(struct links *links)
{
	const struct list *list = &links->list;
	uint64_t declared = list->declared_rows;

	/* CSV has no comments of its own. */
	if (list->comment_line && (list->has_marked_name || strchr(",;", links->dialect.delimiter)))
		return links_fail(links, list->comment_line,
				  "this comment reads as a link; add --comments '' if it is one, "
				  "or --comments '#%%' if not");
	if (list->counts_line && links->rows != declared && links->rows != 2 * declared)
		return links_fail(links, list->counts_line,
				  "this line has no weight, and it does not count the %" PRIu64
				  " rows below it; is the file cut off?",
				  links->rows);
	if (links->rows < declared)
		return links_fail(links, links->file->line,
				  "the file ends after %" PRIu64
				  " rows; its first lines declare %" PRIu64,
				  links->rows, declared);
	return list->found || !links->options.where[0] ||
	       links_fail(links, 0, "no row has %.60s%s", links->options.where[0],
			  links->options.where[1] ? " and meets the other conditions" : "");
}
