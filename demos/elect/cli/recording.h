/* The log, the table of states and the pictures of one election. These fail the program on errors.
 */
#ifndef ELECT_RECORDING_H
#define ELECT_RECORDING_H

#include "cli/request.h"
#include "show/history.h"
#include "show/network_pictures.h"

/* The election points into it, so it must not move. */
struct recording {
	const struct request *request;
	FILE *log;
	struct history history;
	struct view_choice views;
};

/* Before the run: refuse what is too large to show, and watch the election if need be. */
void recording_start(struct recording *recording, const struct request *request,
		     struct election *election);

/* After it: write the files, print the table on `text`, and free the recording. */
void recording_finish(struct recording *recording, const struct report *report, FILE *text);

#endif
