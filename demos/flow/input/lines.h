/* Lines, or entries that end in NUL, as they arrive. These are bytes, as file names are. */
#ifndef FLOW_LINES_H
#define FLOW_LINES_H

#include "common/error.h"
#include "flow/input/jobs.h"

struct lines {
	const char *name; /* for messages */
	int fd;
	size_t line;
	char text[MAX_COMMAND_BYTES + 1];
	/* Private. */
	char terminator;
	bool are_commands, after_cr, ended;
	size_t length, start, end;
	char block[1 << 16];
};

enum lines_status {
	LINES_ENTRY, /* it is in `text` */
	LINES_EMPTY, /* until lines_read() */
	LINES_END,
	LINES_PROBLEM
};

/* "-" is standard input. Fails the program on an error. Of commands, comments are skipped. */
struct lines *lines_open(const char *path, char terminator, bool are_commands);
void lines_close(struct lines *lines);

/* Never blocks. Empty lines are skipped. */
enum lines_status lines_next(struct lines *lines, struct problem *problem);

/* After LINES_EMPTY. Blocks unless `fd` is ready. */
bool lines_read(struct lines *lines, struct problem *problem);

/* Wait for the next entry. Returns false at the end, and fails the program on a problem. */
bool lines_await(struct lines *lines);

#endif
