/* Jobs from the rows of a table and a template, which may name its columns. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/table.h"
#include "flow/input/jobs.h"
#include "flow/template/shell.h"

/* What a column's name is like, those that are common, and words that stand among numbers. */
static const char NAME[] = "^[A-Za-z_\x80-\xff][^./]*$";
static const char COMMON_NAME[] = "^([Ii][Dd]|[Nn]ame|[Ff]ile(_?name)?|[Pp]ath|[Ii]nput|[Oo]utput|"
				  "url|URL|[Hh]ost|[Ss]ample)s?$";
static const char NO_NUMBER[] = "^([Aa]ll|[Aa]uto|[Dd]efault|[Ii]nf|NA|NaN|nan|[Nn]one|null|off)$";

static void add_braced_names(struct words *names, const char *text)
{
	for (const char *at = text; (at = strchr(at, '{')); at++) {
		size_t length = strcspn(at + 1, "{}|");

		if (at[1 + length] != '}' || (at > text && at[-1] == '$'))
			continue;
		while (length && strchr("./", at[length]))
			length--;
		if (strspn(at + 1, "-0123456789#%") < length)
			words_add(names, xstrndup(at + 1, length));
	}
}

/* The table has a header if a row has a name that the form uses. Rows above that are titles. */
static struct table *open_table(const char *path, const struct job_form *form)
{
	struct words names = {0};
	struct problem problem;

	add_braced_names(&names, form->text);
	for (int way = 0; way < DIRECTIONS; way++)
		for (size_t i = 0; i < form->paths[way].count; i++)
			add_braced_names(&names, form->paths[way].paths[i]);

	struct table_layout layout = {.columns = xcalloc(names.count, sizeof(struct table_column)),
				      .column_count = names.count};

	for (size_t i = 0; i < names.count; i++)
		layout.columns[i].names = names.list[i];

	struct table *table = table_open(path, &layout, &problem);

	if (!table)
		fail("%s", problem.text);
	words_free(names.list);
	free(layout.columns);
	return table;
}

/* Leaves room for one more field. */
static char **copy_cells(const char *path, const struct table_row *row, size_t count)
{
	char **cells = xcalloc(count + 2, sizeof(char *));

	if (row_extent(row) > count)
		fail_at(path, row->line,
			"the row has %zu cells and the first %zu; put quotes around a cell that "
			"holds "
			"the delimiter",
			row->count, count);
	for (size_t i = 0; i < count; i++)
		cells[i] = xstrdup(table_cell(row, (int)i).text);
	return cells;
}

static void read_row(struct job_list *list, struct table *table, const struct table_row *row)
{
	const struct fields *header = &list->form->fields;
	char **fields = copy_cells(list->source, row, header->count);
	int column = (int)field_named(header, "work", strlen("work")) - 1;
	struct problem problem;
	struct decimal work;
	struct text whole;

	put_joined(text_open(&whole), fields, separator_of(list->source));
	fields[header->count] = text_close(&whole);
	job_list_add_item(list, fields, row->line,
			  table_number(table, row, column, "work", &work, &problem) ? work.value
										    : NAN);
}

/* Whether the first row is all names, and one is common or stands above nothing but numbers. */
static bool is_surely_header(const struct job_list *list)
{
	const struct fields *header = &list->form->fields;
	bool sure = !header->count;

	for (size_t i = 0; i < header->count; i++) {
		bool numbers = list->workload.count > 0;

		if (!matches(NAME, header->names[i]) || matches(NO_NUMBER, header->names[i]))
			return false;
		for (size_t job = 0; job < list->workload.count; job++) {
			const char *cell = list->texts[job].fields[i];

			if (strcmp(cell, header->names[i]) == 0)
				return false;
			numbers &= isdigit((unsigned char)cell[strspn(cell, "+-.")]) != 0;
		}
		sure |= numbers || matches(COMMON_NAME, header->names[i]);
	}
	return sure;
}

struct job_list read_item_table(const char *path, struct job_form *form)
{
	struct job_list list = {.source = path, .form = form};
	struct table *table = open_table(path, form);
	struct table_row row = {0};

	if (table_header(table))
		row = *table_header(table);
	else
		next_table_row(table, &row);

	size_t header_line = row.line;

	job_form_compile(form, (struct fields){row.count, copy_cells(path, &row, row.count), true});
	while (next_table_row(table, &row))
		read_row(&list, table, &row);
	if (!table_header(table) && !form->header && !is_surely_header(&list))
		fail_at(path, header_line,
			"this may be a header or a job; add --header : if it names the columns, or "
			"a --colsep such as , or '\\t' if it is a job");
	table_close(table);
	job_list_fill_in_work(&list);
	return list;
}
