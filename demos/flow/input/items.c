#include "flow/input/items.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/template/shell.h"

/* Users of GNU parallel write Perl's \t and \s, which POSIX lacks. */
static void compile_separator(regex_t *separator, const char *given)
{
	bool in_brackets = false;
	struct text text;

	fputs(matches("^[[|.*+?^$({\\]$", given) ? "\\" : "", text_open(&text));
	for (const char *at = given; *at; at++) {
		in_brackets = *at == '[' || (in_brackets && *at != ']');
		if (*at != '\\' || !at[1])
			fputc(*at, text.stream);
		else if (*++at == 't' || *at == 's')
			fputs(*at == 't' ? "\t" : in_brackets ? " \t" : "[ \t]", text.stream);
		else if (!isalnum((unsigned char)*at))
			fprintf(text.stream, "%s%c", in_brackets ? "" : "\\", *at);
		else
			fail("--colsep has \\%c; expected \\t, \\s, or the character itself", *at);
	}

	char *expression = text_close(&text);

	if (regcomp(separator, expression, REG_EXTENDED) || !regexec(separator, "", 0, NULL, 0))
		fail("--colsep is '%.60s'; expected a character, or a regular expression that "
		     "takes at least one, such as '\\t' or ' +'",
		     given);
	free(expression);
}

struct items *items_open(const char *path, bool nul_ends_lines, const struct job_form *form)
{
	struct textfile_options options = {.nul_ends_lines = nul_ends_lines,
					   .max_line_bytes = MAX_COMMAND_BYTES};
	struct items *items = xcalloc(1, sizeof(*items));
	struct problem problem;

	if (path && !textfile_open(&items->file, path, options, &problem))
		fail("%s", problem.text);
	items->form = form;
	items->csv.name = items->file.name;
	if (form && form->colsep && matches("^[,;]$", form->colsep))
		items->csv.delimiter = *form->colsep;
	else if (form && form->colsep)
		compile_separator(&items->separator, form->colsep);
	return items;
}

void items_close(struct items *items)
{
	if (items->file.name)
		textfile_close(&items->file);
	splitter_free(&items->csv);
	regfree(&items->separator);
	words_free(items->ahead);
	free(items);
}

static void add_cells(struct words *cells, const regex_t *separator, struct span line)
{
	char *text = xstrndup(line.begin, span_length(line));
	regmatch_t match = {0};

	for (const char *at = text, *end = text; *end; at += match.rm_eo) {
		bool is_last = regexec(separator, at, 1, &match, 0) != 0 || !match.rm_eo;

		end = at + (is_last ? strlen(at) : (size_t)match.rm_so);

		struct span cell = span_trimmed((struct span){at, end});

		words_add(cells, xstrndup(cell.begin, span_length(cell)));
	}
	free(text);
}

/* A row whose cells are all empty is no item. */
bool items_split(struct items *items, struct span line, char ***fields, struct problem *problem)
{
	bool filled = !items->form || !items->form->colsep;
	struct words cells = {0};
	int rows = 0;

	if (!items->csv.within_quotes)
		items->line = items->file.line;
	if (filled)
		words_add(&cells, xstrndup(line.begin, span_length(line)));
	else if (items->csv.delimiter)
		rows = splitter_feed(&items->csv, line, items->line, problem);
	else
		add_cells(&cells, &items->separator, line);
	for (size_t i = 0; rows > 0 && i < items->csv.row.count; i++)
		words_add(&cells, xstrdup(items->csv.row.cells[i].text));
	for (size_t i = 0; i < cells.count; i++)
		filled |= *cells.list[i] != '\0';
	*fields = filled ? cells.list : NULL;
	words_free(filled ? NULL : cells.list);
	return rows >= 0 && (items->file.name || splitter_finish(&items->csv, problem));
}

static bool check_width(const struct items *items, char **fields, struct problem *problem)
{
	const struct job_form *form = items->form;
	size_t count = words_count(fields);

	if (!form ||
	    (form->fields.names ? count == form->fields.count : count >= form->least_fields))
		return true;
	words_free(fields);
	return problem_at(problem, items->file.name, items->line,
			  "the row has %zu cell%s; the %s %zu", count, count == 1 ? "" : "s",
			  form->fields.names ? "header has" : "template needs",
			  form->fields.names ? form->fields.count : form->least_fields);
}

bool items_next(struct items *items, char ***fields, struct problem *problem)
{
	struct textfile *file = &items->file;
	struct span line;

	*fields = items->ahead;
	items->ahead = NULL;
	while (!*fields && span_length(file->unread) && textfile_line(file, &line)) {
		if (!items->form)
			line.begin = skip_blanks(line.begin);

		bool is_comment = !items->form && *line.begin == '#' &&
				  !memchr(line.begin, '\n', span_length(line));

		if ((span_length(line) || items->csv.within_quotes) && !is_comment &&
		    !items_split(items, line, fields, problem))
			return false;
	}
	if (*fields)
		return check_width(items, *fields, problem);
	if (!file->ended || textfile_check(file, splitter_finish(&items->csv, problem), problem))
		return true;
	if (strstr(problem->text, "found a NUL"))
		problem_at(problem, file->name, file->line + 1,
			   "found a NUL byte; save the file as UTF-8 or, if NUL ends each item, "
			   "add --null");
	return false;
}

char **items_await(struct items *items)
{
	struct problem problem;
	char **fields;

	do
		if (!items_next(items, &fields, &problem))
			fail("%s", problem.text);
	while (!fields && textfile_fill(&items->file));
	return fields;
}

void items_begin(struct items *items, struct job_form *form)
{
	char **first = form && form->colsep ? items_await(items) : NULL;
	bool is_header = form && form->header;

	items->ahead = is_header ? NULL : first;
	job_form_compile(form, (struct fields){form && form->colsep ? words_count(first) : 1,
					       is_header ? first : NULL, false});
}
