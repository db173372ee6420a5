/* Jobs from a table with a header. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/table.h"
#include "flow/input/jobs.h"
#include "flow/template/shell.h"

enum column {
	ID,
	WORK,
	TRUE_WORK,
	INPUT_BYTES,
	OUTPUT_BYTES,
	COMMAND,
	INPUTS,
	OUTPUTS,
	COLUMNS
};

struct reader {
	struct job_list list;
	enum table_use use;
	struct table *table;
	struct table_column columns[COLUMNS];
	struct table_row row;
};

static struct table_cell cell(const struct reader *reader, enum column column)
{
	return table_cell(&reader->row, reader->columns[column].index);
}

static double amount(struct reader *reader, enum column column, double absent)
{
	const struct table_column *layout = &reader->columns[column];
	struct problem problem;
	struct decimal number;

	if (!cell(reader, column).length && !layout->required)
		return absent;
	if (!table_number(reader->table, &reader->row, layout->index, layout->names, &number,
			  &problem))
		fail("%s", problem.text);
	if (number.value < 0 || number.value > MAX_AMOUNT)
		fail_at(reader->list.source, reader->row.line,
			"%s is %.40s; expected a number from 0 to %g", layout->names,
			cell(reader, column).text, MAX_AMOUNT);
	return fabs(number.value); /* not -0 */
}

static struct path_list paths(struct reader *reader, enum column column)
{
	struct words list = {0};
	char *copy = xstrdup(cell(reader, column).text), *rest;

	for (char *path = strtok_r(copy, "\r\n", &rest); path;
	     path = strtok_r(NULL, "\r\n", &rest)) {
		char *end = path + strlen(path);

		path += strspn(path, " \t");
		while (end > path && (end[-1] == ' ' || end[-1] == '\t'))
			*--end = '\0';
		if (!*path)
			continue;
		if (list.count == MAX_FILES)
			fail_at(reader->list.source, reader->row.line,
				"too many %s; expected at most %d", reader->columns[column].names,
				MAX_FILES);
		words_add(&list, xstrdup(path));
	}
	free(copy);
	return (struct path_list){list.list, list.count};
}

void refuse_stray_cells(const char *source, const struct table_row *row, size_t header_cells)
{
	for (size_t i = header_cells; i < row->count; i++)
		if (row->cells[i].length)
			fail_at(source, row->line,
				"the row has %zu cells and the header %zu; put a cell that holds "
				"the separator in double quotes",
				row->count, header_cells);
}

/* A table saved with CRLF has it inside cells too, where a shell would take the CR for text. */
static const char *command(struct reader *reader)
{
	size_t length = cell(reader, COMMAND).length;

	if (!length)
		fail_at(reader->list.source, reader->row.line,
			"the command is empty; expected one");
	if (length > MAX_COMMAND_BYTES)
		fail_at(reader->list.source, reader->row.line,
			"the command has %zu bytes; expected at most %d", length,
			MAX_COMMAND_BYTES);

	char *text = xstrdup(cell(reader, COMMAND).text), *kept = text;

	for (const char *next = text; *next; next++)
		if (next[0] != '\r' || next[1] != '\n')
			*kept++ = *next;
	*kept = '\0';
	return text;
}

static void read_row(struct reader *reader)
{
	double no_size = reader->use == TO_RUN ? NAN : 0;
	struct job_text text = {.key = {job_key_string(cell(reader, ID).text), "", "", 0},
				.line = reader->row.line,
				.sequence = reader->list.workload.count + 1};
	struct job job;

	refuse_stray_cells(reader->list.source, &reader->row, table_header(reader->table)->count);
	job.work = amount(reader, WORK, NAN);
	job.true_work = amount(reader, TRUE_WORK, job.work);
	job.bytes[SEND] = amount(reader, INPUT_BYTES, no_size);
	job.bytes[RETURN] = amount(reader, OUTPUT_BYTES, no_size);
	if (reader->use == TO_RUN) {
		text.key.command = command(reader);
		text.files[SEND] = paths(reader, INPUTS);
		text.files[RETURN] = paths(reader, OUTPUTS);
	}
	job_list_add(&reader->list, job, text);
}

/* A spreadsheet's last row of sums would pass for one huge job. */
static void refuse_total_row(const struct job_list *list)
{
	size_t count = list->workload.count;
	double sum = 0;

	if (count < 3 || strncasecmp(list->texts[count - 1].key.id, "total", strlen("total")) != 0)
		return;
	for (size_t i = 0; i + 1 < count; i++)
		sum += list->workload.jobs[i].work;
	if (fabs(list->workload.jobs[count - 1].work - sum) < 0.01 * sum)
		fail_at(list->source, list->texts[count - 1].line,
			"this row looks like the total of the others; expected only jobs");
}

struct job_list read_job_table(const char *path, enum table_use use)
{
	struct reader reader = {
		.use = use,
		.columns = {[ID] = {.names = "id"},
			    [WORK] = {.names = "work", .required = use == TO_SIMULATE},
			    [TRUE_WORK] = {.names = "true_work"},
			    [INPUT_BYTES] = {.names = "input_bytes"},
			    [OUTPUT_BYTES] = {.names = "output_bytes"},
			    [COMMAND] = {.names = "command", .required = use == TO_RUN},
			    [INPUTS] = {.names = "inputs"},
			    [OUTPUTS] = {.names = "outputs"}}};
	struct table_layout layout = {
		.columns = reader.columns, .column_count = COLUMNS, .header_required = true};
	struct problem problem;
	int status;

	reader.table = table_open(path, &layout, &problem);
	if (!reader.table)
		fail("%s", problem.text);
	reader.list.source = table_name(reader.table);
	while ((status = table_next(reader.table, &reader.row, &problem)) > 0)
		read_row(&reader);
	if (status < 0)
		fail("%s", problem.text);
	table_close(reader.table);
	refuse_total_row(&reader.list);
	job_list_fill_in_work(&reader.list);
	job_list_index(&reader.list);
	return reader.list;
}
