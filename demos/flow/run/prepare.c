/* What is settled before a job starts: its number, its files and their sizes, and whether it may.
 */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/output.h"
#include "flow/run/run.h"
#include "flow/system/files.h"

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

size_t input_users(const struct run_plan *plan, const char *path)
{
	return tally_get(&plan->intake->seen, KEY(0, "input", path));
}

/* A shared file is sent once to each node, so each of its users bears a part of its size. */
static double share_of(const struct run_plan *plan, const char *path)
{
	double users = (double)input_users(plan, path);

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

size_t run_claim_file(struct intake *intake, const char *path, size_t line)
{
	char *place = place_of(path);
	size_t *owner = tally_at(&intake->seen, KEY(0, "output", place)), earlier = *owner;

	free(place);
	*owner = line;
	return earlier;
}

/* One job's result would silently replace another's, also that of an earlier run. */
static bool claim_outputs(const struct run_plan *plan, const struct job_text *text,
			  struct problem *problem)
{
	for (char **path = text->files[RETURN].paths; path && *path; path++) {
		size_t line = run_claim_file(plan->intake, *path, text->line);

		if (line)
			return problem_at(
				problem, plan->list->source, text->line,
				line == NONE ? "the output '%.200s' is a file of the run itself"
					     : "the output '%.200s' is also declared on line %zu; "
					       "expected each once",
				*path, line);
	}
	return true;
}

bool run_admit_job(const struct run_plan *plan, size_t job, bool *done, struct problem *problem)
{
	struct intake *intake = plan->intake;
	struct job_text *text = &plan->list->texts[job];
	struct job_key *key = &text->key;

	if (intake->counts_equals)
		key->number = ++*tally_at(&intake->seen, KEY(0, key->id, key->item, key->command));
	text->sequence = ++intake->jobs;
	*done = intake->has_journal && past_recall(&intake->past, text, plan->journal);
	job_text_name_files(plan->list->form, text);
	return claim_outputs(plan, text, problem);
}

static bool check_values(const struct job_list *list, const struct job_text *text,
			 struct problem *problem)
{
	if (!list->form)
		return check_syntax(text->key.command, list->shell, list->source, text->line,
				    problem);

	char *value = template_unsafe_value(&list->form->command,
					    &(struct job_values){text->fields, text->sequence, 1});

	if (!value)
		return true;
	problem_at(problem, list->source, text->line,
		   "'%.60s' may be read as code here, where only letters, digits and _./- are "
		   "safe; pass it as an argument, as in sh -c 'cat \"$1\"' sh {}",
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

/* In a stream, only a path that does not depend on the item is known to be shared. */
static void count_users(const struct run_plan *plan)
{
	const struct job_list *list = plan->list;
	struct tally *seen = &plan->intake->seen;

	for (size_t i = 0; plan->stream && list->form && i < list->form->paths[SEND].count; i++)
		if (!list->form->files[SEND][i].count)
			*tally_at(seen, KEY(0, "input", list->form->paths[SEND].paths[i])) =
				MAX_JOBS;
	for (size_t job = 0; job < list->workload.count; job++)
		for (char **path = list->texts[job].files[SEND].paths; path && *path; path++)
			++*tally_at(seen, KEY(0, "input", *path));
}

/* The mean work is 1, as without estimates, so that a platform's speeds keep their meaning. */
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
			if ((list->form && list->form->fields.has_row && !path[1]) ||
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

size_t run_prepare(const struct run_plan *plan)
{
	struct job_list *list = plan->list;
	size_t listed = plan->stream ? 0 : list->workload.count, kept = 0;
	struct problem problem;

	for (size_t job = 0; job < listed; job++) {
		bool done;

		if (!run_admit_job(plan, job, &done, &problem))
			fail("%s", problem.text);
		if (done) {
			job_text_free(&list->texts[job]);
		} else {
			list->workload.jobs[kept] = list->workload.jobs[job];
			list->texts[kept++] = list->texts[job];
		}
	}
	list->workload.count -= listed - kept;
	if (run_has_agents(plan))
		count_users(plan);
	for (size_t job = 0; job < kept; job++)
		if (!run_prepare_job(plan, job, &problem))
			fail("%s", problem.text);
	if (plan->estimate_size)
		estimate_from_sizes(list);
	return listed - kept;
}
