/* Checks that are made before any job starts, and sizes taken from the declared files. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "flow/run/run.h"
#include "flow/system/files.h"

struct claim {
	const char *path;
	size_t line;
};

static bool check_travel(const struct job_list *list, const struct job_text *text,
			 struct problem *problem)
{
	for (int way = 0; way < DIRECTIONS; way++)
		for (size_t i = 0; i < text->files[way].count; i++)
			if (!path_is_contained(text->files[way].paths[i]))
				return problem_at(
					problem, list->source, text->line,
					"'%.200s' has no place in a scratch folder; expected a "
					"relative path without '..'",
					text->files[way].paths[i]);
	return true;
}

/* A shared file is sent once to each node, so each of its users bears a part of its size. */
static double share_of(const struct run_plan *plan, const char *path)
{
	double users = json_number_value(json_object_get(plan->shared, path));

	return users ? lesser((double)plan->platform->node_count / users, 1) : 1;
}

static bool measure_inputs(const struct run_plan *plan, size_t job, struct problem *problem)
{
	const struct job_list *list = plan->list;
	const struct job_text *text = &list->texts[job];
	const struct path_list *inputs = &text->files[SEND];
	double *bytes = &list->workload.jobs[job].bytes[SEND];
	struct stat status;

	if (isnan(*bytes) || inputs->count)
		*bytes = 0;
	for (size_t i = 0; i < inputs->count; i++) {
		if (stat(inputs->paths[i], &status) != 0 || access(inputs->paths[i], R_OK) != 0)
			return problem_at(problem, list->source, text->line,
					  "cannot read the input '%.200s': %s", inputs->paths[i],
					  strerror(errno));
		if (!S_ISREG(status.st_mode) && run_has_agents(plan))
			return problem_at(
				problem, list->source, text->line,
				"the input '%.200s' cannot be sent; expected a regular file",
				inputs->paths[i]);
		*bytes += (double)status.st_size * share_of(plan, inputs->paths[i]);
	}
	return true;
}

/* Those of an earlier run are the best guess that there is. */
static double output_size(const struct path_list *outputs)
{
	double bytes = 0;
	struct stat status;

	for (size_t i = 0; i < outputs->count; i++)
		if (stat(outputs->paths[i], &status) == 0)
			bytes += (double)status.st_size;
	return bytes;
}

static int by_path_then_line(const void *left, const void *right)
{
	const struct claim *a = left, *b = right;
	int order = strcmp(a->path, b->path);

	return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* One job's result would silently replace the other's. */
static void refuse_shared_outputs(const struct job_list *list)
{
	struct claim *claims = NULL;
	size_t count = 0, capacity = 0;

	for (size_t job = 0; job < list->workload.count; job++) {
		const struct job_text *text = &list->texts[job];

		for (size_t i = 0; i < text->files[RETURN].count; i++) {
			const char *path = text->files[RETURN].paths[i];

			while (strncmp(path, "./", 2) == 0)
				path += 2;
			claims = xgrow(claims, &capacity, count + 1, sizeof(*claims));
			claims[count++] = (struct claim){path, text->line};
		}
	}
	if (count)
		qsort(claims, count, sizeof(*claims), by_path_then_line);
	for (size_t i = 1; i < count; i++)
		if (strcmp(claims[i].path, claims[i - 1].path) == 0)
			fail_at(list->source, claims[i].line,
				"the output '%.200s' is also declared on line %zu; expected each "
				"once",
				claims[i].path, claims[i - 1].line);
	free(claims);
}

static bool check_values(const struct job_list *list, const struct job_text *text,
			 struct problem *problem)
{
	char *value = list->form ? template_unsafe_value(
					   &list->form->command,
					   &(struct job_values){text->fields, text->sequence, 1})
				 : NULL;

	if (!value)
		return true;
	problem_at(problem, list->source, text->line,
		   "the template may have '%.60s' read as code; expected it as an argument, "
		   "as in sh -c 'cat \"$1\"' sh {}",
		   value);
	free(value);
	return false;
}

bool run_prepare_job(const struct run_plan *plan, size_t job, struct problem *problem)
{
	const struct job_list *list = plan->list;
	const struct job_text *text = &list->texts[job];
	double *output = &list->workload.jobs[job].bytes[RETURN];
	bool has_files = text->files[SEND].count || text->files[RETURN].count;

	if (isnan(*output) || list->form)
		*output = output_size(&text->files[RETURN]);
	return check_values(list, text, problem) &&
	       (!has_files || !run_has_agents(plan) || check_travel(list, text, problem)) &&
	       measure_inputs(plan, job, problem);
}

/* Each with its number of users. A stream's are those whose path does not depend on the item. */
static json_t *find_shared_inputs(const struct run_plan *plan)
{
	const struct job_list *list = plan->list;
	json_t *seen = json_object(), *shared = json_object();

	for (size_t i = 0; plan->stream && list->form && i < list->form->paths[SEND].count; i++)
		if (!list->form->files[SEND][i].count)
			json_object_set_new_nocheck(shared, list->form->paths[SEND].paths[i],
						    json_integer(MAX_JOBS));
	for (size_t job = 0; job < list->workload.count; job++) {
		for (char **path = list->texts[job].files[SEND].paths; path && *path; path++) {
			json_int_t users = json_integer_value(json_object_get(seen, *path)) + 1;

			json_object_set_new_nocheck(seen, *path, json_integer(users));
			if (users > 1)
				json_object_set_new_nocheck(shared, *path, json_integer(users));
		}
	}
	json_decref(seen);
	return shared;
}

/* Work is scaled to a mean of 1, as without estimates, so that a platform's speeds keep their
 * meaning. */
static void estimate_from_sizes(const struct job_list *list)
{
	struct job *jobs = list->workload.jobs;
	double total = 0;
	struct stat status;

	for (size_t job = 0; job < list->workload.count; job++) {
		const struct job_text *text = &list->texts[job];
		bool found = false;

		jobs[job].work = 1; /* an empty file takes some time too */
		for (char **path = list->form ? text->fields : text->files[SEND].paths;
		     path && *path; path++) {
			/* A table's last field is its whole row. */
			if ((list->form && list->form->fields.names && !path[1]) ||
			    stat(*path, &status) != 0)
				continue;
			jobs[job].work += (double)status.st_size;
			found = true;
		}
		if (!found)
			fail_at(list->source, text->line,
				"--estimate size finds no file for '%.100s'; expected %s",
				job_name(text),
				list->form ? "an item that is a path"
					   : "its inputs to be declared");
		total += jobs[job].work;
	}
	for (size_t job = 0; job < list->workload.count; job++)
		jobs[job].true_work = jobs[job].work *= (double)list->workload.count / total;
}

void run_prepare(struct run_plan *plan)
{
	struct problem problem;

	if (run_has_agents(plan))
		plan->shared = find_shared_inputs(plan);
	if (plan->stream)
		return;
	refuse_shared_outputs(plan->list);
	for (size_t job = 0; job < plan->list->workload.count; job++)
		if (!run_prepare_job(plan, job, &problem))
			fail("%s", problem.text);
	if (plan->estimate_size)
		estimate_from_sizes(plan->list);
}
