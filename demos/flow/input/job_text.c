/* One job's words: from an item and a form, to its key, its files and its arguments. */
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/input/jobs.h"
#include "flow/template/shell.h"

void job_form_compile(struct job_form *form, struct fields fields)
{
	if (!form)
		return;
	form->fields = fields;
	form->command = template_compile(form->text, &fields);
	for (int way = 0; way < DIRECTIONS; way++) {
		form->files[way] = xmalloc(form->paths[way].count, sizeof(struct pattern));
		for (size_t i = 0; i < form->paths[way].count; i++) {
			struct pattern path = pattern_parse(form->paths[way].paths[i], &fields);

			for (size_t k = 0; k < path.count; k++)
				if (path.marks[k].part == SLOT_NUMBER)
					fail("'%.200s' has {%%}, but files are named before a job "
					     "has "
					     "a slot; expected {#}",
					     path.text);
			form->files[way][i] = path;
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

/* A row is known by the cells that the command uses, so that other columns may be edited. */
static const char *item_of(const struct job_form *form, char **fields)
{
	const struct pattern *command = &form->command.pattern;
	char **used = xcalloc(command->count + form->fields.count + 1, sizeof(char *));
	size_t count = 0;

	for (size_t i = 0; form->fields.names && i < command->count; i++) {
		char *cell = fields[command->marks[i].first_field];
		size_t k = 0;

		while (k < count && used[k] != cell)
			k++;
		if (k == count && command->marks[i].part < JOB_NUMBER)
			used[count++] = cell;
	}
	if (!count)
		for (; count < form->fields.count; count++)
			used[count] = fields[count];

	const char *item = count == 1 ? job_key_string(used[0]) : words_quoted(used);

	free(used);
	return item;
}

struct job_text job_text_make(const struct job_form *form, char **fields, size_t line,
			      size_t sequence)
{
	struct job_text text = {.key = {"", "", "", 1}, .line = line, .sequence = sequence};

	if (!form) {
		text.key.command = job_key_string(fields[0]);
		words_free(fields);
		return text;
	}
	text.fields = fields;
	text.key.command = form->text;
	text.key.item = item_of(form, fields);
	for (int way = 0; way < DIRECTIONS; way++) {
		struct words paths = {0};

		for (size_t i = 0; i < form->paths[way].count; i++)
			words_add(&paths, pattern_fill(&form->files[way][i],
						       &(struct job_values){fields, sequence, 0}));
		text.files[way] = (struct path_list){paths.list, paths.count};
	}
	return text;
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

char **job_arguments(const struct job_form *form, const struct job_text *text, size_t slot)
{
	if (!form)
		return command_arguments(text->key.command);
	return template_arguments(&form->command,
				  &(struct job_values){text->fields, text->sequence, slot + 1});
}
