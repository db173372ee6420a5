/* Checks that are made before any job starts, and sizes taken from the declared files. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "flow/run/run.h"
#include "flow/system/command.h"
#include "flow/system/files.h"

struct claim {
	const char *path;
	size_t line;
};

static void check_travel(const struct job_list *list, const struct job_text *text)
{
	for (int way = 0; way < DIRECTIONS; way++)
		for (size_t i = 0; i < text->files[way].count; i++)
			if (!path_is_contained(text->files[way].paths[i]))
				fail_at(list->source, text->line,
					"'%.200s' has no place in a scratch folder; expected a "
					"relative path without '..'",
					text->files[way].paths[i]);
}

static double input_size(const struct job_list *list, const struct job_text *text, bool travels)
{
	const struct path_list *inputs = &text->files[SEND];
	double bytes = 0;
	struct stat status;

	for (size_t i = 0; i < inputs->count; i++) {
		if (stat(inputs->paths[i], &status) != 0 || access(inputs->paths[i], R_OK) != 0)
			fail_at(list->source, text->line, "cannot read the input '%.200s': %s",
				inputs->paths[i], strerror(errno));
		if (travels && !S_ISREG(status.st_mode))
			fail_at(list->source, text->line,
				"the input '%.200s' cannot be sent; expected a regular file",
				inputs->paths[i]);
		bytes += (double)status.st_size;
	}
	return bytes;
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

	for (const struct job_text *text = list->texts; text < list->texts + list->workload.count;
	     text++) {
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

/* Our own shell never reads an item, but we cannot keep it from one that the template starts. */
static void refuse_items_as_code(const struct job_list *list)
{
	if (!list->templated || !template_makes_code(list->texts[0].key.command))
		return;
	for (size_t i = 0; i < list->workload.count; i++)
		if (!is_plain_word(list->texts[i].key.item))
			fail_at(list->source, list->texts[i].line,
				"the template would have a shell read '%.60s' as code; "
				"expected {} outside sh -c, eval and $((...))",
				list->texts[i].key.item);
}

void run_declare_files(struct job_list *list, enum resource direction, struct path_list patterns)
{
	for (size_t job = 0; patterns.count && job < list->workload.count; job++) {
		struct job_text *text = &list->texts[job];
		char **paths = xmalloc(patterns.count, sizeof(char *));

		for (size_t i = 0; i < patterns.count; i++) {
			const char *pattern = patterns.paths[i];
			char *path = fill_word(pattern, strlen(pattern), text->key.item);

			paths[i] = job_list_keep(list, path, strlen(path));
			free(path);
		}
		text->files[direction] = (struct path_list){paths, patterns.count};
		list->workload.jobs[job].bytes[direction] = NAN;
	}
}

void run_prepare(const struct run_plan *plan)
{
	struct job_list *list = plan->list;
	bool travels = run_has_agents(plan);

	if (!list->workload.count)
		return;
	refuse_items_as_code(list);
	refuse_shared_outputs(list);
	for (size_t i = 0; i < list->workload.count; i++) {
		const struct job_text *text = &list->texts[i];
		double *bytes = list->workload.jobs[i].bytes;

		if (travels)
			check_travel(list, text);

		double input = input_size(list, text, travels);

		if (isnan(bytes[SEND]) || text->files[SEND].count)
			bytes[SEND] = input;
		if (isnan(bytes[RETURN]))
			bytes[RETURN] = output_size(&text->files[RETURN]);
	}
}

bool run_has_agents(const struct run_plan *plan)
{
	for (size_t i = 0; i < plan->platform->node_count; i++)
		if (node_needs_agent(plan, &plan->platform->nodes[i]))
			return true;
	return false;
}
