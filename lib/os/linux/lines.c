#include "os/linux/lines.h"

#include "os/cancel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void wp_each_line(const char *path, void (*visit)(char *line, void *arg), void *arg)
{
	int cancel_state = wp_cancel_defer();
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char text[4096];
	size_t kept = 0;
	bool too_long = false;
	for (ssize_t got; fd >= 0 && (got = read(fd, text + kept, sizeof text - kept)) > 0;) {
		char *line = text, *end = text + kept + got;
		for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line)));
		     line = newline + 1) {
			*newline = '\0';
			if (!too_long)
				visit(line, arg);
			too_long = false;
		}
		too_long |= end - line == sizeof text;
		kept = too_long ? 0 : (size_t)(end - line);
		memmove(text, line, kept);
	}
	text[kept] = '\0';
	if (kept > 0)
		visit(text, arg);
	if (fd >= 0)
		close(fd);
	wp_cancel_restore(cancel_state);
}

struct field {
	unsigned number;
	long long value;
};

static void parse_field(char *line, void *arg)
{
	struct field *field = arg;
	for (unsigned i = 0; i < field->number; i++)
		strsep(&line, " ");
	field->value = line ? strtoll(line, NULL, 10) : 0;
}

long long wp_read_field(const char *path, unsigned field)
{
	struct field found = {field, 0};
	wp_each_line(path, parse_field, &found);
	return found.value;
}
