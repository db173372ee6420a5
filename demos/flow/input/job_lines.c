/* Jobs from lines, or from items that end in NUL. These are bytes, as file names are. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/input/jobs.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct reader {
	struct job_list list;
	FILE *stream;
	char terminator;
	size_t line, length;
	char text[MAX_COMMAND_BYTES + 1];
};

/* Lines may end in LF, CRLF or CR. */
static bool ends_entry(struct reader *reader, int byte)
{
	if (byte != '\r' || reader->terminator != '\n')
		return byte == reader->terminator;

	int next = getc_unlocked(reader->stream);

	if (next != '\n')
		ungetc(next, reader->stream);
	return true;
}

static bool read_entry(struct reader *reader)
{
	int byte;

	reader->line++;
	reader->length = 0;
	while ((byte = getc_unlocked(reader->stream)) != EOF && !ends_entry(reader, byte)) {
		if (byte == '\0')
			fail_at(reader->list.source, reader->line,
				"found a NUL byte; save the file as UTF-8 or, if NUL ends each "
				"item, add --null");
		if (reader->length == MAX_COMMAND_BYTES)
			fail_at(reader->list.source, reader->line,
				"the line is too long; expected at most %d bytes",
				MAX_COMMAND_BYTES);
		reader->text[reader->length++] = (char)byte;
	}
	if (ferror(reader->stream))
		fail_at(reader->list.source, 0, "cannot read: %s", strerror(errno));
	reader->text[reader->length] = '\0';
	return byte != EOF || reader->length;
}

static void add_entry(struct reader *reader, const char *template)
{
	const char *text = reader->text;

	if (reader->line == 1 && reader->terminator == '\n' &&
	    strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		text += strlen(BYTE_ORDER_MARK);
	if (!template)
		text += strspn(text, " \t");
	if (!*text || (!template && *text == '#' && !strchr(text, '\n')))
		return;

	const char *kept = job_list_keep(&reader->list, text, strlen(text));
	struct job_key key = {"", template ? template : kept, template ? kept : "", 0};

	job_list_add(&reader->list, (struct job){.work = 1, .true_work = 1},
		     (struct job_text){.key = key, .line = reader->line});
}

struct job_list read_job_lines(const char *path, char terminator, const char *template)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));
	bool standard = strcmp(path, "-") == 0;

	reader->list.source = standard ? "standard input" : path;
	reader->list.templated = template != NULL;
	reader->terminator = terminator;
	reader->stream = standard ? stdin : fopen(path, "re");
	if (!reader->stream)
		fail_at(path, 0, "cannot read: %s", strerror(errno));
	while (read_entry(reader))
		add_entry(reader, template);
	if (!standard)
		fclose(reader->stream);

	struct job_list list = reader->list;

	free(reader);
	job_list_index(&list);
	return list;
}
