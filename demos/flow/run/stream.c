/*
 * --stream: jobs are made as their lines arrive. Each has an entry of a table of fixed size until
 * its output has been passed on, and the next line is read only when the last job has a slot.
 */
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/run/runner.h"
#include "flow/template/shell.h"

enum {
	WAITING_OUTPUTS = 4096 /* of jobs that have ended */
};

struct job_list stream_table(const struct lines *stream, struct job_form *form, size_t slots)
{
	size_t count = slots + WAITING_OUTPUTS + LISTED_FAILURES;

	job_form_compile(form, (struct fields){.count = 1});
	return (struct job_list){.source = stream->name,
				 .form = form,
				 .workload = {xcalloc(count, sizeof(struct job)), count},
				 .texts = xcalloc(count, sizeof(struct job_text))};
}

/* `journaled` has such a name for each success, and with the number 0 a count of the lines seen. */
static char *name_of(const struct job_key *key, size_t number)
{
	char *parts[] = {(char *)key->id, (char *)key->item, (char *)key->command, NULL};
	char *words = words_quoted(parts), *name = xasprintf("%zu %s", number, words);

	free(words);
	return name;
}

void stream_note_success(const struct job_key *key, void *context)
{
	char *name = name_of(key, key->number);

	json_object_set_new_nocheck(context, name, json_true());
	free(name);
}

/* Numbers the job among its equals, as for a whole list. */
static bool has_succeeded(json_t *journaled, struct job_key *key)
{
	char *name = name_of(key, 0);

	key->number = (size_t)json_integer_value(json_object_get(journaled, name)) + 1;
	json_object_set_new_nocheck(journaled, name, json_integer((json_int_t)key->number));
	free(name);
	name = name_of(key, key->number);

	bool found = json_object_get(journaled, name);

	free(name);
	return found;
}

void stream_open(struct runner *runner)
{
	struct stream *stream = &runner->stream;
	size_t count = runner->plan->list->workload.count;

	*stream = (struct stream){.open = true, .unused = xmalloc(count, sizeof(size_t))};
	while (count--)
		stream->unused[stream->unused_count++] = count;
	scheduler_withhold_jobs(runner->scheduler);
}

static bool wants_job(const struct runner *runner)
{
	return runner->stream.open && !runner->closed && runner->stream.unused_count &&
	       !scheduler_unsent(runner->scheduler) &&
	       printer_turns_before(runner->printer, runner->outcome.jobs) <
		       runner->plan->list->workload.count;
}

static void add_job(struct runner *runner)
{
	const struct run_plan *plan = runner->plan;
	struct stream *stream = &runner->stream;
	struct run_outcome *outcome = &runner->outcome;
	size_t job = stream->unused[stream->unused_count - 1];
	struct job_text *text = &plan->list->texts[job];

	job_text_free(text);
	*text = job_text_make(plan->list->form, words_copy((char *[]){plan->stream->text}, 1),
			      plan->stream->line, outcome->jobs + outcome->skipped + 1);
	plan->list->workload.jobs[job] = (struct job){.work = 1, .true_work = 1};
	if (plan->journaled && has_succeeded(plan->journaled, &text->key)) {
		outcome->skipped++;
	} else if (run_prepare_job(plan, job, &outcome->problem)) {
		stream->unused_count--;
		runner->results[job].turn = outcome->jobs++;
		scheduler_add(runner->scheduler, job);
	} else {
		stream->open = false;
	}
}

bool stream_feed(struct runner *runner)
{
	while (wants_job(runner)) {
		enum lines_status status =
			lines_next(runner->plan->stream, &runner->outcome.problem);

		runner->stream.starved = status == LINES_EMPTY;
		if (status != LINES_ENTRY) {
			runner->stream.open = runner->stream.starved;
			break;
		}
		add_job(runner);
		if (scheduler_unsent(runner->scheduler))
			return true;
	}
	return false;
}

void stream_watch(struct runner *runner)
{
	if (runner->stream.starved && runner->stream.open)
		waiter_add(&runner->waiter, runner->plan->stream->fd, POLLIN);
}

void stream_update(struct runner *runner)
{
	if (!runner->stream.starved || !waiter_ready(&runner->waiter, runner->plan->stream->fd))
		return;
	runner->stream.starved = false;
	runner->stream.open = lines_read(runner->plan->stream, &runner->outcome.problem);
}

void stream_forget(struct runner *runner, size_t job)
{
	struct job_result *result = &runner->results[job];

	if (result->state == JOB_FAILED && runner->stream.kept_failures++ < LISTED_FAILURES)
		return;
	free(result->failed_on);
	*result = (struct job_result){0};
	job_text_free(&runner->plan->list->texts[job]);
	runner->stream.unused[runner->stream.unused_count++] = job;
}
