#include "common/table/splitter.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/alloc.h"

#define STRICT (CSV_STRICT | CSV_STRICT_FINI)
#define SPREADSHEET_ERRORS "#N/A|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!"

enum {
	PARSER_GROWTH_BYTES = 64 << 10,
	LONGEST_GROUP = 256 /* in brackets; so that open ones cannot take quadratic time */
};

/* Returns the copy, or NULL if there are too many cells. */
static char *add_cell(struct splitter *splitter, struct span cell)
{
	size_t index = splitter->row.count++, length = span_length(cell);
	size_t start = splitter->text_size;

	if (index >= TABLE_MAX_COLUMNS)
		return NULL;
	if (index >= splitter->cell_capacity)
		splitter->cells = xgrow(splitter->cells, &splitter->cell_capacity, index + 1,
					sizeof *splitter->cells);
	splitter->text_size += length + 1;
	if (splitter->text_size > splitter->text_capacity)
		splitter->text =
			xgrow(splitter->text, &splitter->text_capacity, splitter->text_size, 1);
	splitter->text[start + length] = '\0';
	splitter->cells[index].length = length;
	splitter->filled += length > 0;
	return memcpy(splitter->text + start, cell.begin, length);
}

/* libcsv trims only outside quotes, and only ASCII. */
static void on_cell(void *bytes, size_t length, void *splitter)
{
	const char *text = length ? bytes : "";

	add_cell(splitter, span_trimmed((struct span){text, text + length}));
}

static void on_row(int terminator, void *splitter)
{
	(void)terminator;
	((struct splitter *)splitter)->within_quotes = false;
}

static void *grow_parser(void *buffer, size_t size)
{
	return xrealloc(buffer, 1, size);
}

static int is_lf(unsigned char byte)
{
	return byte == '\n';
}

/* Strictly, but for a quote within an unquoted cell, as in: echo "hi". That is plain text. */
static bool split_delimited(struct splitter *splitter, struct span line)
{
	struct csv_parser *parser = &splitter->parser;

	if (!splitter->has_parser) {
		csv_init(parser, STRICT);
		csv_set_delim(parser,
			      splitter->delimiter == NO_DELIMITER ? 0 : splitter->delimiter);
		csv_set_realloc_func(parser, grow_parser);
		csv_set_blk_size(parser, PARSER_GROWTH_BYTES);
		csv_set_term_func(parser, is_lf);
		splitter->has_parser = true;
	}
	for (;;) {
		line.begin +=
			csv_parse(parser, line.begin, span_length(line), on_cell, on_row, splitter);
		if (line.begin == line.end)
			break;
		if (parser->quoted)
			return false;
		csv_set_opts(parser, 0);
		line.begin += csv_parse(parser, line.begin, 1, on_cell, on_row, splitter);
		csv_set_opts(parser, STRICT);
	}
	splitter->within_quotes = parser->quoted;
	csv_parse(parser, "\n", 1, on_cell, on_row, splitter);
	return true;
}

static bool has_only(struct span text, const char *characters)
{
	while (text.begin < text.end && strchr(characters, *text.begin))
		text.begin++;
	return text.begin == text.end;
}

static bool has(struct span text, const char *part)
{
	return memmem(text.begin, span_length(text), part, strlen(part));
}

/* A row of single dashes, each between spaces, holds cells. */
bool is_markdown_rule(struct span line)
{
	return has_only(line, " \t|+:-") && (has(line, "|") || has(line, "+")) &&
	       (has(line, "--") || has(line, ":-") || has(line, "-:") || has(line, "-|"));
}

/* Without the marks of **bold**, *italics* or `code`, and the backslash before punctuation. */
static void add_markdown_cell(struct splitter *splitter, struct span cell)
{
	cell = span_trimmed(cell);
	while (span_length(cell) > 2 && *cell.begin == cell.end[-1] && strchr("*_`", *cell.begin))
		cell = (struct span){cell.begin + 1, cell.end - 1};

	char *text = add_cell(splitter, cell), *out = text;

	for (const char *at = text; text && (*out = *(at += *at == '\\' && ispunct(at[1] & 0xff)));
	     at++)
		out++;
	if (text) {
		splitter->cells[splitter->row.count - 1].length = (size_t)(out - text);
		splitter->text_size -= span_length(cell) - (size_t)(out - text);
	}
}

static void split_at_bars(struct splitter *splitter, struct span line)
{
	bool has_border = *line.begin == '|';
	const char *cell = line.begin + has_border;

	for (const char *at = cell; at < line.end; at += *at == '\\' && at + 1 < line.end ? 2 : 1) {
		if (*at != '|')
			continue;
		add_markdown_cell(splitter, (struct span){cell, at});
		cell = at + 1;
	}
	if (cell < line.end || !has_border)
		add_markdown_cell(splitter, (struct span){cell, line.end});
}

/* The end of the word that starts the text. A tuple such as (0, 1) is one word. */
static const char *word_end(struct span text)
{
	const char *at = text.begin;
	int depth = 0;

	if (*at == '(' || *at == '[')
		do
			depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
		while (depth && ++at < text.end && at < text.begin + LONGEST_GROUP);
	for (at = depth ? text.begin : at; at < text.end && !is_blank(*at);)
		at++;
	return at;
}

/* Whether a word belongs to the cell before it, as in "latency (ms)" and "30 ms". */
static bool continues(const struct splitter *splitter, struct span cell, struct span word)
{
	char unit[24] = "";

	if (*word.begin == '(' || *word.begin == '[')
		return span_length(word) > 2 && !strchr("([", *cell.begin) &&
		       (isalpha(word.begin[1] & 0xff) || word.begin[1] & 0x80);
	return splitter->is_unit && !isdigit(*word.begin & 0xff) &&
	       span_length(word) < sizeof unit && has_only(cell, "0123456789.,+-eE") &&
	       isdigit(cell.end[-1] & 0xff) &&
	       splitter->is_unit(memcpy(unit, word.begin, span_length(word)));
}

/* From the third cell on, # or % starts a comment, and networkx's {...} takes the rest. */
static void split_at_blanks(struct splitter *splitter, struct span line)
{
	while (span_length(line = span_trimmed(line))) {
		struct span cell = {line.begin, word_end(line)}, next;
		const char *quote = *line.begin == '"'
					    ? memchr(line.begin + 1, '"', span_length(line) - 1)
					    : NULL;

		if (splitter->row.count >= 2 && (*cell.begin == '#' || *cell.begin == '%') &&
		    !span_is(cell, SPREADSHEET_ERRORS))
			return;
		if (splitter->row.count >= 2 && *cell.begin == '{')
			cell = line;
		if (quote)
			cell = span_trimmed((struct span){line.begin + 1, quote});
		else if (span_length(next = span_trimmed((struct span){cell.end, line.end})) &&
			 continues(splitter, cell, (struct span){next.begin, word_end(next)}))
			cell.end = word_end(next);
		add_cell(splitter, cell);
		line.begin = quote ? quote + 1 : cell.end;
	}
}

static bool split(struct splitter *splitter, struct span line, struct problem *problem)
{
	const char *name = splitter->name;
	size_t number = splitter->row.line;

	if (splitter->row_bytes > TABLE_MAX_ROW_BYTES)
		return problem_at(problem, name, number,
				  "the row is over the limit of %d MiB; is a quote left open?",
				  TABLE_MAX_ROW_BYTES >> 20);
	if (splitter->delimiter == SPACES) {
		if (!has_only(line, " \t-=+") || !(has(line, "--") || has(line, "==")))
			split_at_blanks(splitter, line);
	} else if (splitter->delimiter != MARKDOWN) {
		if (!split_delimited(splitter, line))
			return problem_at(problem, name, number,
					  "text follows a closing quote; quote the whole cell, and "
					  "double each quote within it");
	} else if (has(line, "|") && !is_markdown_rule(line)) {
		split_at_bars(splitter, span_trimmed(line));
	} else if (has(line, "|")) {
		if (splitter->seen_rule)
			return problem_at(problem, name, number - 1,
					  "a second table starts here; expected one in a file");
		splitter->seen_rule = true;
	}
	return splitter->row.count <= TABLE_MAX_COLUMNS ||
	       problem_at(problem, name, number, "the row is over the limit of %d cells",
			  TABLE_MAX_COLUMNS);
}

int splitter_feed(struct splitter *splitter, struct span line, size_t number,
		  struct problem *problem)
{
	if (!splitter->within_quotes) {
		splitter->row = (struct table_row){.line = number};
		splitter->filled = splitter->text_size = splitter->row_bytes = 0;
	}
	splitter->row_bytes += span_length(line) + 1;
	if (!split(splitter, line, problem))
		return -1;
	if (splitter->within_quotes || !splitter->row.count)
		return 0;

	const char *text = splitter->text;

	for (size_t i = 0; i < splitter->row.count; i++) {
		splitter->cells[i].text = text;
		text += splitter->cells[i].length + 1;
	}
	splitter->row.cells = splitter->cells;
	return 1;
}

bool splitter_finish(const struct splitter *splitter, struct problem *problem)
{
	return !splitter->within_quotes ||
	       problem_at(problem, splitter->name, splitter->row.line,
			  "a quote is never closed; is the file cut off?");
}

void splitter_free(struct splitter *splitter)
{
	if (splitter->has_parser)
		csv_free(&splitter->parser);
	free(splitter->cells);
	free(splitter->text);
}

size_t row_extent(const struct table_row *row)
{
	size_t extent = row->count;

	while (extent && !row->cells[extent - 1].length)
		extent--;
	return extent;
}

struct table_row row_copy(const struct table_row *row)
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
	return (struct table_row){row->line, row->count, cells};
}

struct table_row row_of_list(const char *list)
{
	struct splitter splitter = {.name = list, .delimiter = ','};
	struct problem problem;

	if (splitter_feed(&splitter, span_of(list), 0, &problem) < 0 ||
	    !splitter_finish(&splitter, &problem))
		fail("%s", problem.text);

	struct table_row row = row_copy(&splitter.row);

	splitter_free(&splitter);
	return row;
}
