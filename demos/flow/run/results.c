#include "flow/run/results.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/output.h"
#include "common/text.h"
#include "flow/system/files.h"
#include "flow/template/shell.h"

enum {
	LONGEST_NAME = 100 /* bytes of a value, so that with escapes it fits in a folder's name */
};

struct results {
	const char *path;
	FILE *table; /* NULL: there are folders */
	char separator;
};

bool results_are_a_table(const char *path)
{
	struct stat status;

	return is_table_name(path) && (stat(path, &status) != 0 || !S_ISDIR(status.st_mode));
}

static char *header_of(const struct job_form *form, char separator)
{
	struct text text;

	put_joined(text_open(&text),
		   (char *[]){"Seq", "Exitval", "JobRuntime", "Host", "Reason", NULL}, separator);
	for (size_t i = 0; i < (form ? form->fields.count : 1); i++) {
		fputc(separator, text.stream);
		if (form && form->fields.names)
			put_csv(text.stream, form->fields.names[i]);
		else
			fprintf(text.stream, "V%zu", i + 1);
	}
	fprintf(text.stream, "%cStdout%cStderr\n", separator, separator);
	return text_close(&text);
}

/* Returns false if the file is not as we wrote it. A row that was cut short is in no journal. */
static bool copy_done_rows(FILE *old, FILE *table, const char *header, const struct past *past)
{
	char sequence[24], separator, status[8];

	for (; *header; header++)
		if (getc(old) != (unsigned char)*header)
			return feof(old);
	while (fscanf(old, "%20[0-9]%c%4[-0-9]", sequence, &separator, status) == 3) {
		bool kept =
			!strcmp(status, "0") && past_has_success(past, strtoul(sequence, NULL, 10));
		int byte = 0;

		if (kept)
			fprintf(table, "%s%c0", sequence, separator);
		for (bool quoted = false; (quoted || byte != '\n') && (byte = getc(old)) != EOF;) {
			quoted ^= byte == '"';
			if (kept)
				putc(byte, table);
		}
		if (kept && byte == EOF)
			return false;
	}
	return feof(old);
}

static void open_table(struct results *results, const struct run_plan *plan)
{
	const struct past *past = &plan->intake->past;
	char *header = header_of(plan->list->form, results->separator);
	struct stat status;

	if (stat(results->path, &status) == 0 && !S_ISREG(status.st_mode))
		fail_at(results->path, 0, "the table is not a regular file; expected one");

	FILE *table = output_open(results->path);

	fputs(header, table);
	if (past->has_successes && access(results->path, F_OK) == 0) {
		FILE *old = fopen(results->path, "re");

		if (!old || !copy_done_rows(old, table, header, past))
			fail_at(results->path, 0,
				"cannot add to this table, as it has been changed or has other "
				"columns; give --results a new file");
		fclose(old);
	}
	free(header);
	output_close(table);
	results->table = fopen(results->path, "ae");
	if (!results->table)
		fail_at(results->path, 0, "cannot write: %s", strerror(errno));
}

struct results *results_open(const char *path, const struct run_plan *plan)
{
	struct results *results = xcalloc(1, sizeof(*results));
	bool is_table = results_are_a_table(path);
	char *inside = xasprintf(is_table ? "%s" : "%s/.", path);
	int result = make_parents(inside);

	if (result || (!is_table && access(inside, W_OK) != 0))
		fail_at(path, 0, "cannot write results there: %s",
			strerror(result ? -result : errno));
	free(inside);
	*results = (struct results){path, NULL, separator_of(path)};
	if (is_table)
		open_table(results, plan);
	return results;
}

void results_close(struct results *results)
{
	if (results && results->table && fclose(results->table) != 0)
		fail_at(results->path, 0, "cannot write: %s", strerror(errno));
	free(results);
}

/* As GNU parallel writes it. Returns false if it had to be cut short. */
static bool put_folder(FILE *path, const char *value)
{
	size_t length = strnlen(value, LONGEST_NAME);

	fputs(strspn(value, ".") == length && length <= 2 ? "/\\" : "/", path);
	for (size_t i = 0; i < length; i++) {
		if (value[i] == '/' || value[i] == '\\')
			fputc('\\', path);
		fputc(value[i] == '/' ? '_' : value[i], path);
	}
	return !value[length];
}

static void put_path(FILE *path, const struct job_form *form, const struct job_text *text)
{
	bool unique = text->key.number == 1;

	for (size_t i = 0; i < (form ? words_count(text->fields) - form->fields.has_row : 1); i++) {
		if (form && form->fields.names)
			put_folder(path, form->fields.names[i]);
		else
			fprintf(path, "/%zu", i + 1);
		unique &= put_folder(path, form ? text->fields[i] : job_name(text));
	}
	if (!unique)
		fprintf(path, "\\#%zu", text->sequence);
}

static void put_cell(FILE *row, char separator, const char *text)
{
	fputc(separator, row);
	put_csv(row, text);
}

/* The last column takes the cells that a row has beyond those of the first row. */
static void put_values(FILE *row, char separator, const struct fields *fields, char **values)
{
	for (size_t i = 0; i < fields->count; i++, values += *values != NULL) {
		bool takes_rest = i + 1 == fields->count && !fields->has_row;
		struct text text;

		put_joined(text_open(&text), takes_rest ? values : (char *[]){*values, NULL}, ' ');

		char *cell = text_close(&text);

		put_cell(row, separator, cell);
		free(cell);
	}
}

char *results_place(const struct run_plan *plan, size_t job, const struct job_result *result)
{
	const struct job_list *list = plan->list;
	const struct job_text *text = &list->texts[job];
	char separator = plan->results->separator;
	struct text place;
	FILE *stream = text_open(&place);

	if (!plan->results->table) {
		fputs(plan->results->path, stream);
		put_path(stream, list->form, text);
		return text_close(&place);
	}
	fprintf(stream, "%zu%c%d%c%.3f", text->sequence, separator,
		result->verdict.ending == EXITED ? result->verdict.code : -1, separator,
		result->verdict.seconds);
	put_cell(stream, separator, plan->platform->nodes[result->node].name);
	put_cell(stream, separator,
		 result->state == JOB_SUCCEEDED ? "" : describe_failure(list, job, result).text);
	if (list->form)
		put_values(stream, separator, &list->form->fields, text->fields);
	else
		put_cell(stream, separator, job_name(text));
	return text_close(&place);
}

/* Without its last newline, so that a number stays one. It may be too large for put_csv(). */
static void put_output(FILE *table, struct spool *output)
{
	char block[SPOOL_BLOCK + 1];
	uint64_t end = spool_size(output);
	size_t size;

	end -= end && spool_read(output, end - 1, block, 1) && *block == '\n';
	size = end < SPOOL_BLOCK ? spool_read(output, 0, block, (size_t)end) : 0;
	block[size] = '\0';
	if (strlen(block) == end) {
		put_csv(table, block);
		return;
	}
	fputc('"', table);
	for (uint64_t offset = 0; (size = spool_read(output, offset, block, SPOOL_BLOCK));) {
		if (!offset && *block && strchr("=+-@\t\r", *block))
			fputc('\'', table);
		for (size_t i = 0; i < size && offset + i < end; i++) {
			if (block[i] == '"')
				putc_unlocked('"', table);
			putc_unlocked(block[i], table);
		}
		offset += size;
	}
	fputc('"', table);
}

static void save_file(const char *folder, const char *name, struct spool *bytes, bool append,
		      struct problem *problem)
{
	char *path = xasprintf("%s/%s", folder, name), block[SPOOL_BLOCK];
	int result = make_parents(path);
	FILE *file = result ? NULL : fopen(path, append ? "ae" : "we");
	size_t size = 1;

	for (uint64_t offset = 0; file && size && offset < spool_size(bytes); offset += size)
		size = fwrite(block, 1, spool_read(bytes, offset, block, sizeof(block)), file);
	if (!file || (ferror(file) | fclose(file)) || !size)
		problem_at(problem, path, 0, "cannot write: %s",
			   strerror(result ? -result : errno));
	free(path);
}

void results_save(struct results *results, const char *place, size_t sequence,
		  struct spool streams[STREAMS], bool continues, struct problem *problem)
{
	FILE *table = results->table;
	char number[24];

	if (!table) {
		save_file(place, "stdout", &streams[0], continues, problem);
		save_file(place, "stderr", &streams[1], continues, problem);
		snprintf(number, sizeof(number), "%zu", sequence);
		save_file(place, "seq",
			  &(struct spool){.buffer = number, .buffered = strlen(number)}, false,
			  problem);
		return;
	}

	bool was_whole = !streams[0].error && !streams[1].error; /* else the job has failed */

	fputs(place, table);
	for (int i = 0; i < STREAMS; i++) {
		fputc(results->separator, table);
		put_output(table, &streams[i]);
	}
	fputc('\n', table);
	if (fflush(table) != 0 || ferror(table) ||
	    (was_whole && (streams[0].error || streams[1].error)))
		problem_at(problem, results->path, 0, "cannot write: %s", strerror(errno));
}
