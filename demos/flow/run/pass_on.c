/* What is shown of a job: its output, with its tag, and what it waits for. */
#include <stdlib.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/text.h"
#include "flow/run/context.h"
#include "flow/template/shell.h"

static char *tag_of(const struct job_form *form, const struct job_text *text, int fd)
{
	struct text tag;

	if (!form || form->fields.names)
		fputs(job_name(text), text_open(&tag));
	else
		put_joined(text_open(&tag), text->fields, ' ');

	char *item = text_close(&tag);

	if (isatty(fd))
		put_terminal(text_open(&tag), item);
	else
		fputs(item, text_open(&tag));
	fputc('\t', tag.stream);
	free(item);
	return text_close(&tag);
}

void pass_on(const struct run_context *run, size_t job, struct spool streams[STREAMS], bool is_last)
{
	const struct run_plan *plan = run->plan;
	const struct job_text *text = &plan->list->texts[job];
	struct job_result *result = &run->outcome->results[job];
	struct printout printout = {.job = is_last ? job : NONE,
				    .place =
					    plan->results ? results_place(plan, job, result) : NULL,
				    .sequence = text->sequence,
				    .continues = result->has_printed};

	for (int i = 0; i < STREAMS; i++) {
		printout.streams[i] = spool_take(&streams[i]);
		if (plan->tag)
			printout.tags[i] =
				tag_of(plan->list->form, text, i ? STDERR_FILENO : plan->output_fd);
	}
	result->has_printed = true;
	printer_add(run->printer, printout, result->turn);
}

bool passes_lines_on(const struct run_context *run, size_t job)
{
	return run->plan->line_buffer &&
	       !printer_turns_before(run->printer, run->outcome->results[job].turn);
}

void tell_straggler(const struct run_context *run, size_t attempt, char *process)
{
	const struct attempt *own = scheduler_attempt(run->scheduler, attempt);

	printer_note(run->printer, "job %.100s, on %.60s, has exited and waits for its %.150s",
		     job_name(&run->plan->list->texts[own->job]),
		     run->plan->platform->nodes[own->node].name, process);
	free(process);
}
