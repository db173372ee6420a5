/* Which format a file has, by its extension or by its first lines. */
#include <strings.h>

#include "common/graph/reader.h"
#include "common/graph/scan.h"

enum graph_format graph_format_of_path(const char *path)
{
	static const char *const extensions[] = {
		[GRAPH_DIMACS] = ".gr",          [GRAPH_MTX] = ".mtx",
		[GRAPH_METIS] = ".graph|.metis", [GRAPH_EDGES] = ".el|.wel",
		[GRAPH_CSV] = ".csv|.tsv",
	};
	size_t length = strlen(path);

	if (length > 3 && strcasecmp(path + length - 3, ".gz") == 0)
		length -= 3;

	struct span extension = {memrchr(path, '.', length), path + length};

	for (size_t format = GRAPH_DIMACS; extension.begin && format < COUNT_OF(extensions);
	     format++)
		if (column_is_called(extension, extensions[format]))
			return (enum graph_format)format;
	return GRAPH_DETECT;
}

static bool next_filled_line(struct span *text, struct span *line)
{
	while (text->begin < text->end) {
		line->begin = skip_blanks(text->begin);
		line->end = line_end(line->begin);
		text->begin = next_line(line->end);
		if (line->begin < line->end)
			return true;
	}
	return false;
}

static bool is_dimacs(struct span text)
{
	struct span line, fields[2];

	while (next_filled_line(&text, &line))
		if (*line.begin != 'c')
			return split_fields(line, fields, 2) == 4 &&
			       column_is_called(fields[0], "p") &&
			       column_is_called(fields[1], "sp|" DIMACS_EDGE_PROBLEMS);
	return false;
}

static bool is_delimiter(char c)
{
	return c == ',' || c == ';';
}

static bool has_delimiter(struct span text)
{
	return memchr(text.begin, ',', span_length(text)) ||
	       memchr(text.begin, ';', span_length(text));
}

static bool has_tab(struct span line)
{
	return memchr(line.begin, '\t', span_length(line));
}

/* As in "New York<tab>Rome", whose third word is no weight. */
static bool has_spaces_in_tabbed_names(struct span line, const struct span *fields)
{
	return has_tab(line) && (*fields[0].end == ' ' || *fields[1].end == ' ');
}

static bool has_decimal_comma(struct span field)
{
	struct decimal number;

	return has_delimiter(field) && decimal_parse(field.begin, span_length(field), ',', &number);
}

static bool is_table_row(struct span line)
{
	struct span fields[3];
	size_t count = split_fields(line, fields, 3);

	/* A spreadsheet saves tab-separated text as .txt. */
	if (has_tab(line) && (*line.begin == '"' || (count >= 3 && has_decimal_comma(fields[2]))))
		return true;
	if (count < 3)
		return has_delimiter(line);

	/* Commas may also lie inside names, as in "0,0 0,1 5", and in extra columns. */
	if (span_is_number(fields[2]))
		return is_delimiter(fields[0].end[-1]) || is_delimiter(fields[1].end[-1]);
	if (*fields[2].begin == '#' || *fields[2].begin == '{' ||
	    (span_is_digits(fields[0]) && span_is_digits(fields[1])))
		return false;
	return has_delimiter(line) || has_spaces_in_tabbed_names(line, fields);
}

static size_t count_tabs(struct span line)
{
	size_t count = 0;

	for (const char *at = line.begin; at < line.end; at++)
		count += *at == '\t';
	return count;
}

/* Whether tabs enclose an empty cell, which an edge list would take for one wide gap. */
static bool has_empty_cell(struct span first, struct span line)
{
	size_t tabs = count_tabs(line);

	return tabs >= 2 && count_tabs(first) == tabs &&
	       (split_fields(first, NULL, 0) == tabs + 1) !=
		       (split_fields(line, NULL, 0) == tabs + 1) &&
	       (*first.begin == '\t' || memmem(line.begin, span_length(line), "\t\t", 2));
}

static enum graph_format format_of_mark(struct span line)
{
	if (column_is_called(field_at(line.begin), "*Vertices|*Network"))
		return GRAPH_PAJEK;
	if (span_starts_with(line, "<NUMBER OF ") || span_starts_with(line, "<FIRST THRU "))
		return GRAPH_TNTP;
	return GRAPH_DETECT;
}

enum graph_format format_of_text(struct span text)
{
	struct span line,
		first = {text.begin, text.begin < text.end ? line_end(text.begin) : text.end};

	if (is_dimacs(text))
		return GRAPH_DIMACS;
	for (int judged = 0; judged < LINES_TO_JUDGE && next_filled_line(&text, &line);) {
		if (!judged && column_is_called(field_at(line.begin), MTX_MARKS))
			return GRAPH_MTX;
		if (starts_comment(*line.begin))
			continue;
		if (format_of_mark(line))
			return format_of_mark(line);
		if (!judged && looks_like_metis(line, text))
			return GRAPH_METIS;
		if (is_table_row(line) || (judged && has_empty_cell(first, line)))
			return GRAPH_CSV;
		judged++;
	}
	return GRAPH_EDGES;
}
