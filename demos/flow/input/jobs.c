#include "flow/input/jobs.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/template/shell.h"

void job_list_add(struct job_list *list, struct job job, struct job_text text)
{
	size_t count = list->workload.count;

	if (count == MAX_JOBS)
		fail_at(list->source, text.line, "too many jobs; expected at most %d", MAX_JOBS);
	list->workload.jobs =
		xgrow(list->workload.jobs, &list->job_capacity, count + 1, sizeof(job));
	list->texts = xgrow(list->texts, &list->text_capacity, count + 1, sizeof(text));
	list->workload.jobs[count] = job;
	list->texts[count] = text;
	list->workload.count++;
}

void job_list_add_item(struct job_list *list, char **fields, size_t line, double work)
{
	if (!(work >= 0 && work <= MAX_AMOUNT))
		work = NAN; /* the column may mean something else to the template */
	job_list_add(list, (struct job){.work = work, .true_work = work},
		     job_text_make(list->form, fields, line));
}

void job_list_fill_in_work(struct job_list *list)
{
	struct job *jobs = list->workload.jobs;
	double sum = 0, known = 0;

	for (size_t i = 0; i < list->workload.count; i++) {
		if (!isnan(jobs[i].work)) {
			sum += jobs[i].work;
			known++;
		}
	}
	for (size_t i = 0; i < list->workload.count; i++)
		if (isnan(jobs[i].work))
			jobs[i].work = jobs[i].true_work = known ? sum / known : 1;
}

bool is_table_name(const char *path)
{
	return matches("\\.[cCtT][sS][vV]$", path);
}

char separator_of(const char *path)
{
	return matches("[tT]..$", path) ? '\t' : ',';
}

bool next_table_row(struct table *table, struct table_row *row)
{
	struct problem problem;
	int status = table_next(table, row, &problem);

	if (status < 0)
		fail("%s", problem.text);
	return status;
}

void job_list_free(struct job_list *list)
{
	for (size_t i = 0; i < list->workload.count; i++)
		job_text_free(&list->texts[i]);
	if (list->form)
		job_form_free(list->form);
	free(list->texts);
	free(list->workload.jobs);
}
