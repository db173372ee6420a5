#include "broadcast/input/typed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "broadcast/input/cell.h"
#include "common/alloc.h"

#define BLANKS " \t"

static void add_cell(struct cells *cells, char *text)
{
	cells->items = xgrow(cells->items, &cells->capacity, cells->count + 1, sizeof text);
	cells->items[cells->count++] = text;
}

/* Without the blanks around it, and the marks of **bold**, *italics* or `code`. */
static char *unadorned(char *text)
{
	text += strspn(text, BLANKS);
	char *end = text + strlen(text);

	while (end > text && strchr(BLANKS, end[-1]))
		end--;
	while (end - text > 2 && *text == end[-1] && strchr("*_`", *text)) {
		text++;
		end--;
	}
	*end = '\0';
	return text;
}

static void split_at_bars(char *line, struct cells *cells)
{
	line += strspn(line, BLANKS);
	bool has_border = *line == '|';
	char *cell = line + has_border, *end = cell;

	if (!strchr(line, '|'))
		return;
	for (const char *at = cell; *at; at++) {
		if (*at == '|') {
			*end++ = '\0';
			add_cell(cells, unadorned(cell));
			cell = end;
			continue;
		}
		at += *at == '\\' && ispunct((unsigned char)at[1]);
		*end++ = *at;
	}
	*end = '\0';
	cell = unadorned(cell);
	if (*cell || !has_border)
		add_cell(cells, cell);
}

/* "30 ms" and "latency (ms)" are one cell each. */
static bool continues(const char *cell, const char *word)
{
	return *word == '(' || *word == '[' ||
	       (!isdigit((unsigned char)*word) && unit_named(word) && is_number(cell) &&
		!split_unit(cell).unit);
}

static void split_at_blanks(char *line, struct cells *cells)
{
	char *joint = NULL; /* the end of the last cell, unless that was quoted */

	line += strspn(line, BLANKS);
	if (*line == '#' || *line == '%' || !line[strspn(line, BLANKS "-=")])
		return;
	while (*line) {
		char *quote = *line == '"' ? strchr(line + 1, '"') : NULL;
		char *word = quote ? line + 1 : line;
		char *end = quote ? quote : line + strcspn(line, BLANKS);

		line = *end ? end + 1 + strspn(end + 1, BLANKS) : end;
		*end = '\0';
		if (joint && !quote && continues(cells->items[cells->count - 1], word))
			*joint = ' ';
		else
			add_cell(cells, word);
		joint = quote ? NULL : end;
	}
}

void split_line(enum text_form form, char *line, struct cells *cells)
{
	cells->count = 0;
	if (form == BARRED)
		split_at_bars(line, cells);
	else
		split_at_blanks(line, cells);
}

/* A row of single dashes, each between spaces, holds cells. */
bool is_rule_line(const char *line)
{
	return !line[strspn(line, BLANKS "|+:-")] && strpbrk(line, "|+") &&
	       (strstr(line, "--") || strstr(line, ":-") || strstr(line, "-:") ||
		strstr(line, "-|"));
}

static bool is_blank_line(const char *line)
{
	return !line[strspn(line, BLANKS)];
}

/* A header has bars, and a rule or a row of bars beneath it. Returns its line, or 0. */
static size_t find_markdown_header(char *const *lines, size_t count)
{
	size_t above = 0;

	for (size_t i = 0; i < count; i++) {
		if (is_blank_line(lines[i]))
			continue;
		bool bordered = lines[i][0] == '|' && !strpbrk(lines[i], ",;\t");

		if (above && (bordered || is_rule_line(lines[i])))
			return above;
		above = strchr(lines[i], '|') ? i + 1 : 0;
	}
	return 0;
}

/* What one line looks like when it is cut at blanks. */
struct spaced_line {
	size_t cells;
	bool is_delimited; /* it has a tab, a semicolon, or a comma that marks no decimals */
	bool starts_with_text, ends_with_number;
};

static bool has_delimiter(const char *word)
{
	const char *comma = strchr(word, ',');

	return strchr(word, ';') ||
	       (comma && !(comma > word && isdigit((unsigned char)comma[1]) && is_number(word)));
}

static struct spaced_line try_spaces(const char *line)
{
	char *copy = xstrdup(line);
	struct cells cells = {0};
	struct spaced_line result = {.is_delimited = strchr(line, '\t')};

	split_at_blanks(copy, &cells);
	result.cells = cells.count;
	for (size_t i = 0; i < cells.count; i++) {
		const char *word = cells.items[i];
		bool quoted = word > copy && word[-1] == '"';

		result.is_delimited |=
			(!quoted && has_delimiter(word)) || (cells.count == 1 && strchr(word, ','));
		result.starts_with_text |= i == 0 && !is_number(word);
		/* A placeholder leaves it as it is. */
		result.ends_with_number =
			is_number(word) || (result.ends_with_number && !is_text(word));
	}
	free(cells.items);
	free(copy);
	return result;
}

/* Whether the first word of `line` is a word of `other` too. */
static bool shares_first_word(const char *line, const char *other)
{
	line += strspn(line, BLANKS);
	size_t length = strcspn(line, BLANKS);

	for (; *(other += strspn(other, BLANKS)); other += strcspn(other, BLANKS))
		if (strcspn(other, BLANKS) == length && strncmp(other, line, length) == 0)
			return true;
	return false;
}

/* The line above the first numbers is their header if it is as wide, or has their row's name. */
static size_t find_spaced_start(char *const *lines, size_t count)
{
	size_t above = 0, above_cells = 0;

	for (size_t i = 0; i < count; i++) {
		struct spaced_line line = try_spaces(lines[i]);

		if (line.cells > 1 && line.ends_with_number && !line.is_delimited) {
			bool fits = above_cells == line.cells ||
				    (line.starts_with_text && above_cells + 1 == line.cells);

			return above && (fits || shares_first_word(lines[i], lines[above - 1]))
				       ? above
				       : i + 1;
		}
		if (line.cells) {
			above = i + 1;
			above_cells = line.cells;
		}
	}
	return 1;
}

/* A title such as "Run 5" looks like a row too, so one such line is not enough. */
static bool is_spaced(char *const *lines, size_t count)
{
	struct spaced_line last = {0};
	int votes = 0;

	for (size_t i = 0; i < count; i++) {
		struct spaced_line line = try_spaces(lines[i]);

		if (!line.cells)
			continue;
		last = line;
		votes += line.is_delimited ? -1 : line.cells > 1 && line.ends_with_number;
	}
	return !last.is_delimited && last.cells > 1 && votes > (last.cells == 2);
}

struct text_shape find_text_shape(char *const *lines, size_t count)
{
	size_t header = find_markdown_header(lines, count);

	if (header)
		return (struct text_shape){BARRED, header};
	if (is_spaced(lines, count))
		return (struct text_shape){SPACED, find_spaced_start(lines, count)};
	return (struct text_shape){DELIMITED, 1};
}
