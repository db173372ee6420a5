#include "flow/input/jobs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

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

static int compare_words(const struct job_key *a, const struct job_key *b)
{
	int order = strcmp(a->id, b->id);

	if (!order)
		order = strcmp(a->item, b->item);
	return order ? order : strcmp(a->command, b->command);
}

static int by_words_then_row(const void *left, const void *right)
{
	const struct job_text *a = *(struct job_text *const *)left;
	const struct job_text *b = *(struct job_text *const *)right;
	int order = compare_words(&a->key, &b->key);

	return order ? order : (a > b) - (a < b);
}

void job_list_index(struct job_list *list)
{
	size_t count = list->workload.count;

	list->by_key = xmalloc(count, sizeof(struct job_text *));
	for (size_t i = 0; i < count; i++)
		list->by_key[i] = &list->texts[i];
	qsort(list->by_key, count, sizeof(struct job_text *), by_words_then_row);
	for (size_t i = 0; i < count; i++) {
		struct job_text *text = list->by_key[i], *before = i ? list->by_key[i - 1] : NULL;

		if (before && *text->key.id && strcmp(text->key.id, before->key.id) == 0)
			fail_at(list->source, (text > before ? text : before)->line,
				"the id '%.60s' is also on line %zu; expected each id once",
				text->key.id, (text > before ? before : text)->line);
		text->key.number = before && compare_words(&text->key, &before->key) == 0
					   ? before->key.number + 1
					   : 1;
	}
}

static int against_key(const void *wanted, const void *element)
{
	const struct job_key *a = wanted, *b = &(*(struct job_text *const *)element)->key;
	int order = compare_words(a, b);

	return order ? order : (a->number > b->number) - (a->number < b->number);
}

size_t job_list_find(const struct job_list *list, const struct job_key *key)
{
	struct job_text **found = bsearch(key, list->by_key, list->workload.count,
					  sizeof(struct job_text *), against_key);

	return found ? (size_t)(*found - list->texts) : NONE;
}

void job_list_drop(struct job_list *list, const bool *marked)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->workload.count; i++) {
		if (marked[i]) {
			job_text_free(&list->texts[i]);
			continue;
		}
		list->workload.jobs[kept] = list->workload.jobs[i];
		list->texts[kept++] = list->texts[i];
	}
	list->workload.count = kept;
	free(list->by_key);
	list->by_key = NULL;
}

void job_list_free(struct job_list *list)
{
	for (size_t i = 0; i < list->workload.count; i++)
		job_text_free(&list->texts[i]);
	if (list->form)
		job_form_free(list->form);
	free(list->by_key);
	free(list->texts);
	free(list->workload.jobs);
}
