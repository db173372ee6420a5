/* Handing a job's output to the printer, with its tag and its folder of results. */
#include <string.h>

#include "common/alloc.h"
#include "flow/run/runner.h"
#include "flow/template/shell.h"

enum {
	LONGEST_NAME = 100 /* bytes of a value, so that with escapes it fits in a folder's name */
};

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

static char *results_folder(const struct run_plan *plan, const struct job_text *text)
{
	const struct job_form *form = plan->list->form;
	bool unique = text->key.number == 1;
	struct text path;

	fputs(plan->results, text_open(&path));
	for (size_t i = 0; i < (form ? form->fields.count : 1); i++) {
		if (form && form->fields.names)
			put_folder(path.stream, form->fields.names[i]);
		else
			fprintf(path.stream, "/%zu", i + 1);
		unique &= put_folder(path.stream, form ? text->fields[i] : job_name(text));
	}
	if (!unique)
		fprintf(path.stream, "\\#%zu", text->sequence);
	return text_close(&path);
}

static char *tag_of(const struct job_form *form, const struct job_text *text)
{
	struct text tag;

	if (!form || form->fields.names)
		return xasprintf("%s\t", job_name(text));
	text_open(&tag);
	for (size_t i = 0; i < form->fields.count; i++)
		fprintf(tag.stream, "%s%c", text->fields[i],
			i + 1 < form->fields.count ? ' ' : '\t');
	return text_close(&tag);
}

void pass_on(struct runner *runner, size_t job, struct spool streams[STREAMS])
{
	const struct run_plan *plan = runner->plan;
	const struct job_text *text = &plan->list->texts[job];
	struct job_result *result = &runner->results[job];
	struct printout printout = {.job = result->state == JOB_UNFINISHED ? NONE : job,
				    .streams = {spool_take(&streams[0]), spool_take(&streams[1])},
				    .tag = plan->tag ? tag_of(plan->list->form, text) : NULL,
				    .folder = plan->results ? results_folder(plan, text) : NULL,
				    .sequence = text->sequence,
				    .continues = result->has_printed};

	result->has_printed = true;
	printer_add(runner->printer, printout, result->turn);
}

bool passes_lines_on(const struct runner *runner, size_t job)
{
	return runner->plan->line_buffer &&
	       !printer_turns_before(runner->printer, runner->results[job].turn);
}
