/* The two frames whose payloads have some structure. */
#ifndef FLOW_MESSAGE_H
#define FLOW_MESSAGE_H

#include "flow/input/jobs.h"
#include "flow/remote/wire.h"
#include "flow/system/process.h"

/* A file that several jobs need crosses the wire once, and the agent keeps it. */
enum caching {
	NOT_CACHED = '-',
	TO_CACHE = 'T',
	FROM_CACHE = 'F' /* its part of the bundle is empty */
};

/* It owns all that it points to. */
struct order {
	char **arguments;
	struct path_list files[DIRECTIONS];
	char *caching;  /* a letter for each input */
	double timeout; /* 0: none */
	bool line_buffer;
};

void order_put(struct wire *wire, uint32_t id, const struct order *order);

/* Returns false if the frame is malformed, or a path would leave the job's folder. */
bool order_parse(const struct frame *frame, struct order *order);
void order_free(struct order *order);

struct exit_note {
	struct verdict verdict;
	uint64_t bytes; /* in the bundle that follows: both streams and, on success, the outputs */
	char undeclared[200]; /* a file that the job wrote and that will not come back, or "" */
};

void exit_note_put(struct wire *wire, uint32_t id, const struct exit_note *note);
bool exit_note_parse(const struct frame *frame, struct exit_note *note);

#endif
