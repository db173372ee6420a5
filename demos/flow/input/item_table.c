/* Jobs from the rows of a table and a template, which may name its columns. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/table.h"
#include "flow/input/lines.h"
#include "flow/template/shell.h"

struct reader {
	struct job_list list;
	struct table *table;
	struct words names; /* "work", then what the form has in braces */
	struct table_column *columns;
	size_t header_line;
};

static void add_braced_names(struct words *names, const char *text)
{
	for (const char *at = text; (at = strchr(at, '{')); at++) {
		size_t length = strcspn(at + 1, "{}|");

		if (at[1 + length] != '}' || (at > text && at[-1] == '$'))
			continue;
		while (length && strchr("./", at[length]))
			length--;
		if (strspn(at + 1, "0123456789#%") < length)
			words_add(names, xstrndup(at + 1, length));
	}
}

static void open_table(struct reader *reader, const char *path)
{
	struct problem problem;

	reader->columns = xrealloc(reader->columns, reader->names.count, sizeof(*reader->columns));
	for (size_t i = 0; i < reader->names.count; i++)
		reader->columns[i] = (struct table_column){.names = reader->names.list[i]};
	reader->table = table_open(path,
				   &(struct table_layout){.columns = reader->columns,
							  .column_count = reader->names.count},
				   &problem);
	if (!reader->table)
		fail("%s", problem.text);
}

static bool next_row(struct reader *reader, struct table_row *row)
{
	struct problem problem;
	int status = table_next(reader->table, row, &problem);

	if (status < 0)
		fail("%s", problem.text);
	return status;
}

/* Without a known name in it, the header is the first row below any title. */
static struct table_row find_header(struct reader *reader, const char *path)
{
	struct table_row row = {0};

	open_table(reader, path);
	if (table_header(reader->table))
		return *table_header(reader->table);
	if (!next_row(reader, &row) || row.count > 1)
		return row;

	/* In a table of one column, the header and more may have passed for titles. */
	struct lines *lines = lines_open(path, '\n', false);
	char *name = lines_await(lines) ? lines->text + strspn(lines->text, BLANKS "\"") : "";
	size_t length = strlen(name);

	while (length && strchr(BLANKS "\"", name[length - 1]))
		length--;
	words_add(&reader->names, xstrndup(name, length));
	lines_close(lines);
	table_close(reader->table);
	open_table(reader, path);
	if (!table_header(reader->table))
		fail_at(path, 1, "expected a header; if each line is an item, give - as JOBS");
	return *table_header(reader->table);
}

/* A column that the form names is known by the form's spelling. */
static struct fields name_fields(const struct reader *reader, const struct table_row *header)
{
	char **names = xcalloc(header->count + 1, sizeof(char *));

	for (size_t i = 1; i < reader->names.count; i++)
		if (reader->columns[i].index >= 0 && !names[reader->columns[i].index])
			names[reader->columns[i].index] = xstrdup(reader->names.list[i]);
	for (size_t i = 0; i < header->count; i++)
		if (!names[i])
			names[i] = xstrdup(header->cells[i].text);
	return (struct fields){header->count, names};
}

/* A misspelt name stays text, and so would give every job the same argument. */
static void remark_on_names(const struct reader *reader, size_t braced)
{
	bool any = false;

	for (size_t i = 1; i < braced; i++) {
		const char *name = reader->names.list[i];

		any |= reader->columns[i].index >= 0;
		if (reader->columns[i].index < 0 && is_plain_word(name) && !strchr(name, ',') &&
		    !strstr(name, "..") && strcmp(name, "print") != 0)
			notice("%s has no column '%.60s', so {%.60s} stays as it is",
			       reader->list.source, name, name);
	}
	if (!any && reader->header_line)
		notice("%s: line %zu is taken as the header; if it is an item too, give - as JOBS",
		       reader->list.source, reader->header_line);
}

static void read_row(struct reader *reader, const struct table_row *row, char separator)
{
	struct job_list *list = &reader->list;
	size_t count = list->form->fields.count;
	char **fields = xcalloc(count + 2, sizeof(char *));
	struct text whole;
	struct decimal work = {.value = NAN};
	struct problem problem;

	refuse_stray_cells(list->source, row, count);
	text_open(&whole);
	for (size_t i = 0; i < count; i++) {
		fields[i] = xstrdup(table_cell(row, (int)i).text);
		if (i)
			fputc(separator, whole.stream);
		fputs(fields[i], whole.stream);
	}
	fields[count] = text_close(&whole);
	if (!table_number(reader->table, row, reader->columns->index, "work", &work, &problem) ||
	    !(work.value >= 0 && work.value <= MAX_AMOUNT))
		work.value = NAN; /* the column may mean something else to the template */
	job_list_add(list, (struct job){.work = work.value, .true_work = work.value},
		     job_text_make(list->form, fields, row->line, list->workload.count + 1));
}

struct job_list read_item_table(const char *path, struct job_form *form)
{
	struct reader reader = {.list = {.source = path, .form = form}};

	words_add(&reader.names, xstrdup("work"));
	add_braced_names(&reader.names, form->text);
	for (int way = 0; way < DIRECTIONS; way++)
		for (size_t i = 0; i < form->paths[way].count; i++)
			add_braced_names(&reader.names, form->paths[way].paths[i]);

	size_t braced = reader.names.count;
	struct table_row row = find_header(&reader, path);

	reader.header_line = row.line;
	job_form_compile(form, name_fields(&reader, &row));
	remark_on_names(&reader, braced);
	while (next_row(&reader, &row))
		read_row(&reader, &row, strcasecmp(strrchr(path, '.'), ".tsv") ? ',' : '\t');
	table_close(reader.table);
	words_free(reader.names.list);
	free(reader.columns);
	job_list_fill_in_work(&reader.list);
	job_list_index(&reader.list);
	return reader.list;
}
