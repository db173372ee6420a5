/* Jobs from lines, and from the product of lists. */
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/input/lines.h"
#include "flow/template/shell.h"

static void add_job(struct job_list *list, char **fields, size_t line)
{
	job_list_add(list, (struct job){.work = 1, .true_work = 1},
		     job_text_make(list->form, fields, line, list->workload.count + 1));
}

struct job_list read_job_lines(const char *path, char terminator, struct job_form *form)
{
	struct lines *lines = lines_open(path, terminator, !form);
	struct job_list list = {.source = lines->name, .form = form};

	job_form_compile(form, (struct fields){.count = 1});
	while (lines_await(lines))
		add_job(&list, words_copy((char *[]){lines->text}, 1), lines->line);
	lines_close(lines);
	job_list_index(&list);
	return list;
}

bool is_list_mark(const char *word)
{
	return strcmp(word, ":::") == 0 || strcmp(word, "::::") == 0;
}

static struct words read_values(const char *path, char terminator)
{
	struct lines *lines = lines_open(path, terminator, false);
	struct words values = {0};

	while (values.count <= MAX_JOBS && lines_await(lines))
		words_add(&values, xstrdup(lines->text));
	lines_close(lines);
	return values;
}

/* Returns how many lists there are. Each file is one. */
static size_t read_lists(char *const *words, char terminator, struct words *lists)
{
	size_t count = 0;
	bool are_files = false;

	for (; *words; words++) {
		if (strcmp(*words, ":::+") == 0 || strcmp(*words, "::::+") == 0)
			fail("%s is not supported; put linked values in the columns of a .csv",
			     *words);
		if (is_list_mark(*words)) {
			are_files = strcmp(*words, "::::") == 0;
			count += !are_files;
			if (are_files && (!words[1] || is_list_mark(words[1])))
				fail("expected a file after ::::");
		} else if (are_files) {
			lists[count++] = read_values(*words, terminator);
		} else {
			words_add(&lists[count - 1], xstrdup(*words));
		}
	}
	return count;
}

struct job_list read_job_product(char *const *words, char terminator, struct job_form *form)
{
	struct words *lists = xcalloc(words_count(words), sizeof(*lists));
	size_t count = read_lists(words, terminator, lists);
	struct job_list list = {.source = "the lists", .form = form};
	double jobs = 1;

	for (size_t i = 0; i < count; i++)
		jobs = lesser(jobs * (double)lists[i].count, MAX_JOBS + 1);
	if (jobs > MAX_JOBS)
		fail("the lists make too many jobs; expected at most %d", MAX_JOBS);
	if (!form && count > 1)
		fail("several lists need a template; expected --command");
	job_form_compile(form, (struct fields){.count = count});
	for (size_t job = 0; job < (size_t)jobs; job++) {
		char **fields = xcalloc(count + 1, sizeof(char *));

		for (size_t i = count, rest = job; i-- > 0; rest /= lists[i].count)
			fields[i] = xstrdup(lists[i].list[rest % lists[i].count]);
		add_job(&list, fields, job + 1);
	}
	for (size_t i = 0; i < count; i++)
		words_free(lists[i].list);
	free(lists);
	job_list_index(&list);
	return list;
}
