/* One job's words: from an item and a form, to its key, its files and its arguments. */
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/input/jobs.h"
#include "flow/template/shell.h"

static void note_needs(struct job_form *form, const struct pattern *pattern)
{
	form->uses_number |= pattern_has(pattern, JOB_NUMBER);
	for (size_t i = 0; i < pattern->count; i++)
		if ((size_t)labs(pattern->marks[i].field) > form->least_fields)
			form->least_fields = (size_t)labs(pattern->marks[i].field);
}

void job_form_compile(struct job_form *form, struct fields fields)
{
	if (!form)
		return;
	form->fields = fields;
	form->command = template_compile(form->text, &fields, form->shell);
	note_needs(form, &form->command.pattern);
	for (int way = 0; way < DIRECTIONS; way++) {
		form->files[way] = xmalloc(form->paths[way].count, sizeof(struct pattern));
		for (size_t i = 0; i < form->paths[way].count; i++) {
			struct pattern *path = &form->files[way][i];

			*path = pattern_parse(form->paths[way].paths[i], &fields);
			pattern_drop_strays(path, &fields);
			note_needs(form, path);
			if (pattern_has(path, SLOT_NUMBER))
				fail("'%.200s' has {%%}, but files are named before a job has a "
				     "slot; expected {#}",
				     path->text);
		}
	}
}

void job_form_free(struct job_form *form)
{
	for (int way = 0; way < DIRECTIONS; way++) {
		for (size_t i = 0; i < form->paths[way].count; i++)
			pattern_free(&form->files[way][i]);
		free(form->files[way]);
	}
	pattern_free(&form->command.pattern);
	words_free(form->fields.names);
}

const char *job_key_string(const char *text)
{
	return *text ? xstrdup(text) : "";
}

/*
 * A row is known by the cells that the command uses, so that other columns may be edited. Journals
 * hold this text, so it may never change.
 */
static const char *item_of(const struct job_form *form, char **fields)
{
	const struct pattern *command = &form->command.pattern;
	size_t count = 0, all = words_count(fields) - form->fields.has_row;
	char **used = xcalloc(all + 2, sizeof(char *));

	for (size_t i = 0; form->fields.names && i < command->count; i++) {
		long field = command->marks[i].field;
		size_t k = 0;

		if (!field && command->marks[i].part < JOB_NUMBER) { /* it uses them all */
			count = 0;
			break;
		}
		while (field && k < count && used[k] != fields[field - 1])
			k++;
		if (field && k == count)
			used[count++] = fields[field - 1];
	}
	if (!count)
		for (; count < all; count++)
			used[count] = fields[count];

	const char *item = count == 1 ? job_key_string(used[0]) : words_quoted(used);

	free(used);
	return item;
}

struct job_text job_text_make(const struct job_form *form, char **fields, size_t line)
{
	struct job_text text = {.key = {"", "", "", 0}, .line = line};

	if (!form) {
		text.key.command = job_key_string(fields[0]);
		words_free(fields);
		return text;
	}
	text.fields = fields;
	text.key.command = form->text;
	text.key.item = item_of(form, fields);
	return text;
}

void job_text_name_files(const struct job_form *form, struct job_text *text)
{
	struct job_values values = {text->fields, text->sequence, 0};

	for (int way = 0; form && way < DIRECTIONS; way++) {
		struct words paths = {0};

		for (size_t i = 0; i < form->paths[way].count; i++)
			words_add(&paths, pattern_fill(&form->files[way][i], &values));
		text->files[way] = (struct path_list){paths.list, paths.count};
	}
}

static void free_key_string(const char *text)
{
	if (text && *text)
		free((char *)text);
}

void job_text_free(struct job_text *text)
{
	free_key_string(text->key.id);
	free_key_string(text->key.item);
	if (!text->fields)
		free_key_string(text->key.command);
	words_free(text->fields);
	words_free(text->files[SEND].paths);
	words_free(text->files[RETURN].paths);
	*text = (struct job_text){0};
}

const char *job_name(const struct job_text *text)
{
	return *text->key.id ? text->key.id : *text->key.item ? text->key.item : text->key.command;
}

char **job_arguments(const struct job_list *list, size_t job, size_t slot)
{
	const struct job_text *text = &list->texts[job];

	if (!list->form)
		return command_arguments(text->key.command, list->shell);
	return template_arguments(&list->form->command,
				  &(struct job_values){text->fields, text->sequence, slot + 1});
}
