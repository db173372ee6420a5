#include "flow/run/stream.h"

#include "common/alloc.h"

enum {
	WAITING_OUTPUTS = 4096, /* of jobs that have ended */
	LISTED_FAILURES = 1000  /* so many keep their entries, for the summary */
};

struct stream {
	const struct run_context *run;
	bool open, starved; /* starved: of input */
	size_t kept_failures;
	size_t unused_count, unused[]; /* entries of the table */
};

struct job_list stream_table(struct items *items, struct job_form *form, size_t slots)
{
	size_t count = slots + WAITING_OUTPUTS + LISTED_FAILURES;

	items_begin(items, form);
	return (struct job_list){.source = items->file.name,
				 .form = form,
				 .workload = {xcalloc(count, sizeof(struct job)), count},
				 .texts = xcalloc(count, sizeof(struct job_text))};
}

struct stream *stream_create(const struct run_context *run)
{
	size_t count = run->plan->stream ? run->plan->list->workload.count : 0;
	struct stream *stream = xcalloc(1, sizeof(*stream) + count * sizeof(size_t));

	*stream = (struct stream){.run = run, .open = count > 0};
	while (count--)
		stream->unused[stream->unused_count++] = count;
	if (stream->open)
		scheduler_withhold_jobs(run->scheduler);
	return stream;
}

bool stream_is_open(const struct stream *stream)
{
	return stream->open;
}

/* Returns false if the line is bad. */
static bool add_job(struct stream *stream, char **fields)
{
	const struct run_plan *plan = stream->run->plan;
	struct run_outcome *outcome = stream->run->outcome;
	size_t job = stream->unused[stream->unused_count - 1];
	bool done;

	job_text_free(&plan->list->texts[job]);
	plan->list->texts[job] = job_text_make(plan->list->form, fields, plan->stream->line);
	plan->list->workload.jobs[job] = (struct job){.work = 1, .true_work = 1};
	if (!run_admit_job(plan, job, &done, &outcome->problem) ||
	    (!done && !run_prepare_job(plan, job, &outcome->problem)))
		return false;
	outcome->skipped += done;
	if (!done) {
		stream->unused_count--;
		outcome->results[job].turn = outcome->jobs++;
		scheduler_add(stream->run->scheduler, job);
	}
	return true;
}

bool stream_feed(struct stream *stream)
{
	const struct run_context *run = stream->run;

	while (stream->open && stream->unused_count && !scheduler_unsent(run->scheduler) &&
	       printer_turns_before(run->printer, run->outcome->jobs) <
		       run->plan->list->workload.count) {
		char **fields;
		bool sound = items_next(run->plan->stream, &fields, &run->outcome->problem);

		stream->starved = sound && !fields && !run->plan->stream->file.ended;
		if (stream->starved)
			break;
		stream->open = sound && fields && add_job(stream, fields);
		if (scheduler_unsent(run->scheduler))
			return true;
	}
	return false;
}

void stream_watch(const struct stream *stream, struct waiter *waiter)
{
	if (stream->starved && stream->open)
		waiter_add(waiter, stream->run->plan->stream->file.fd, POLLIN);
}

void stream_update(struct stream *stream, const struct waiter *waiter)
{
	struct items *items = stream->run->plan->stream;

	if (stream->starved && waiter_ready(waiter, items->file.fd))
		stream->starved = !textfile_fill(&items->file);
}

void stream_forget(struct stream *stream, size_t job)
{
	struct job_result *result = &stream->run->outcome->results[job];

	if (!stream->run->plan->stream ||
	    (result->state == JOB_FAILED && stream->kept_failures++ < LISTED_FAILURES))
		return;
	job_result_free(result);
	job_text_free(&stream->run->plan->list->texts[job]);
	stream->unused[stream->unused_count++] = job;
}
