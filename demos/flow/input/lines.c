#include "flow/input/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct lines *lines_open(const char *path, char terminator, bool are_commands)
{
	struct lines *lines = xcalloc(1, sizeof(*lines));
	bool standard = strcmp(path, "-") == 0;

	lines->name = standard ? "standard input" : path;
	lines->fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	lines->terminator = terminator;
	lines->are_commands = are_commands;
	if (lines->fd < 0)
		fail_at(path, 0, "cannot read: %s", strerror(errno));
	return lines;
}

void lines_close(struct lines *lines)
{
	if (lines->fd != STDIN_FILENO)
		close(lines->fd);
	free(lines);
}

bool lines_read(struct lines *lines, struct problem *problem)
{
	ssize_t size = read(lines->fd, lines->block, sizeof(lines->block));

	if (size < 0)
		return problem_at(problem, lines->name, 0, "cannot read: %s", strerror(errno));
	lines->start = 0;
	lines->end = (size_t)size;
	lines->ended = size == 0;
	return true;
}

/* Returns false if the entry makes no job. */
static bool end_entry(struct lines *lines)
{
	char *text = lines->text;

	text[lines->length] = '\0';
	lines->length = 0;
	if (++lines->line == 1 && lines->terminator == '\n' &&
	    strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		text += strlen(BYTE_ORDER_MARK);
	if (lines->are_commands)
		text += strspn(text, " \t");
	text = memmove(lines->text, text, strlen(text) + 1);
	return *text && !(lines->are_commands && *text == '#' && !strchr(text, '\n'));
}

/* Lines may end in LF, CRLF or CR. */
enum lines_status lines_next(struct lines *lines, struct problem *problem)
{
	while (lines->start < lines->end) {
		char byte = lines->block[lines->start++];
		bool ends_crlf = lines->after_cr && byte == '\n';

		lines->after_cr = byte == '\r' && lines->terminator == '\n';
		if (byte == lines->terminator || lines->after_cr) {
			if (!ends_crlf && end_entry(lines))
				return LINES_ENTRY;
		} else if (!byte) {
			problem_at(problem, lines->name, lines->line + 1,
				   "found a NUL byte; save the file as UTF-8 or, if NUL ends each "
				   "item, add --null");
			return LINES_PROBLEM;
		} else if (lines->length == MAX_COMMAND_BYTES) {
			problem_at(problem, lines->name, lines->line + 1,
				   "the line is too long; expected at most %d bytes",
				   MAX_COMMAND_BYTES);
			return LINES_PROBLEM;
		} else {
			lines->text[lines->length++] = byte;
		}
	}
	if (!lines->ended)
		return LINES_EMPTY;
	return lines->length && end_entry(lines) ? LINES_ENTRY : LINES_END;
}

bool lines_await(struct lines *lines)
{
	struct problem problem;
	enum lines_status status;

	while ((status = lines_next(lines, &problem)) == LINES_EMPTY && lines_read(lines, &problem))
		continue;
	if (status != LINES_ENTRY && status != LINES_END)
		fail("%s", problem.text);
	return status == LINES_ENTRY;
}
