/* Jobs from a table with a header. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/table.h"
#include "flow/input/jobs.h"
#include "flow/input/tally.h"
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
	struct tally id_lines;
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

	for (const char *at = cell(reader, column).text; *at; at += *at == '\n') {
		struct span path = span_trimmed((struct span){at, at + strcspn(at, "\n")});

		at += strcspn(at, "\n");
		if (span_length(path))
			words_add(&list, xstrndup(path.begin, span_length(path)));
		if (list.count > MAX_FILES)
			fail_at(reader->list.source, reader->row.line,
				"too many %s; expected at most %d", reader->columns[column].names,
				MAX_FILES);
	}
	return (struct path_list){list.list, list.count};
}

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
	return xstrdup(cell(reader, COMMAND).text);
}

static void read_row(struct reader *reader)
{
	double no_size = reader->use == TO_RUN ? NAN : 0;
	struct job_text text = {.key = {job_key_string(cell(reader, ID).text), "", "", 0},
				.line = reader->row.line};
	size_t *line =
		*text.key.id ? tally_at(&reader->id_lines, KEY(0, text.key.id)) : &(size_t){0};
	struct job job;

	if (*line)
		fail_at(reader->list.source, text.line,
			"the id '%.60s' is also on line %zu; expected each id once", text.key.id,
			*line);
	*line = text.line;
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

	reader.table = table_open(path, &layout, &problem);
	if (!reader.table)
		fail("%s", problem.text);
	reader.list.source = table_name(reader.table);
	while (next_table_row(reader.table, &reader.row))
		read_row(&reader);
	free(reader.id_lines.entries);
	table_close(reader.table);
	refuse_total_row(&reader.list);
	job_list_fill_in_work(&reader.list);
	return reader.list;
}
