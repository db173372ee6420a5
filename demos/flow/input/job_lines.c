/* Jobs from lines, and from the product of lists. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/input/items.h"
#include "flow/template/shell.h"

static void add_job(struct job_list *list, char **fields, size_t line)
{
	size_t column = list->form ? field_named(&list->form->fields, "work", strlen("work")) : 0;
	const char *cell = column ? fields[column - 1] : "";
	struct decimal work;

	job_list_add_item(list, fields, line,
			  decimal_parse(cell, strlen(cell), '.', &work) ? work.value : NAN);
}

struct job_list read_job_lines(const char *path, bool nul_ends_lines, struct job_form *form)
{
	struct items *items = items_open(path, nul_ends_lines, form);
	struct job_list list = {.source = items->file.name, .form = form};

	items_begin(items, form);
	for (char **fields; (fields = items_await(items));)
		add_job(&list, fields, items->line);
	items_close(items);
	job_list_fill_in_work(&list);
	return list;
}

bool is_list_mark(const char *word)
{
	return strcmp(word, ":::") == 0 || strcmp(word, "::::") == 0;
}

/* The cells of a list's values, one value after another. */
struct value_list {
	struct words cells;
	size_t width, count;
};

static void add_value(struct value_list *list, const struct items *items, char **cells)
{
	size_t width = words_count(cells);

	if (list->count++ && width != list->width)
		fail_at(items->file.name, items->line,
			"the value that begins '%.60s' has %zu cells; the first of its list has "
			"%zu",
			*cells, width, list->width);
	list->width = width;
	for (size_t i = 0; i < width; i++)
		words_add(&list->cells, cells[i]);
	free(cells);
}

/* Returns how many lists there are. Each file is one. */
static size_t read_lists(char *const *words, bool nul_ends_lines, const struct job_form *form,
			 struct value_list *lists)
{
	struct items *given = items_open(NULL, false, form);
	struct problem problem;
	size_t count = 0;
	char **cells;

	for (bool are_files = false; *words; words++) {
		if (strcmp(*words, ":::+") == 0 || strcmp(*words, "::::+") == 0)
			fail("%s is not supported; put linked values in the columns of a .csv",
			     *words);
		if (is_list_mark(*words)) {
			are_files = strcmp(*words, "::::") == 0;
			count += !are_files;
			if (are_files && (!words[1] || is_list_mark(words[1])))
				fail("expected a file after ::::");
		} else if (are_files) {
			struct items *items = items_open(*words, nul_ends_lines, form);

			while (lists[count].count <= MAX_JOBS + 1 && (cells = items_await(items)))
				add_value(&lists[count], items, cells);
			items_close(items);
			count++;
		} else if (!items_split(given, span_of(*words), &cells, &problem)) {
			fail("%s", problem.text);
		} else if (cells) {
			add_value(&lists[count - 1], given, cells);
		}
	}
	items_close(given);
	return count;
}

struct job_list read_job_product(char *const *words, bool nul_ends_lines, struct job_form *form)
{
	struct value_list *lists = xcalloc(words_count(words), sizeof(*lists));
	size_t count = read_lists(words, nul_ends_lines, form, lists), width = 0;
	size_t header = form && form->header; /* each list's first value */
	struct job_list list = {.source = "the lists", .form = form};
	struct words names = {0};
	double jobs = 1;

	for (size_t i = 0; i < count; i++) {
		lists[i].count -= header && lists[i].count;
		jobs = lesser(jobs * (double)lists[i].count, MAX_JOBS + 1);
		width += lists[i].width;
		for (size_t k = 0; header && k < lists[i].width; k++)
			words_add(&names, xstrdup(lists[i].cells.list[k]));
	}
	if (jobs > MAX_JOBS)
		fail("the lists make too many jobs; expected at most %d", MAX_JOBS);
	if (!form && count > 1)
		fail("several lists need a template; expected --command");
	job_form_compile(form, (struct fields){jobs ? width : 0, names.list, false});
	for (size_t job = 0; job < (size_t)jobs; job++) {
		char **fields = xcalloc(width + 1, sizeof(char *)), **field = fields + width;

		for (size_t i = count, rest = job; i-- > 0; rest /= lists[i].count) {
			size_t first = (header + rest % lists[i].count) * lists[i].width;

			for (size_t k = lists[i].width; k-- > 0;)
				*--field = xstrdup(lists[i].cells.list[first + k]);
		}
		add_job(&list, fields, job + 1);
	}
	for (size_t i = 0; i < count; i++)
		words_free(lists[i].cells.list);
	free(lists);
	job_list_fill_in_work(&list);
	return list;
}
