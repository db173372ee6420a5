/* A plan as text, JSON, CSV and a picture. */
#ifndef BROADCAST_REPORT_H
#define BROADCAST_REPORT_H

#include <stdio.h>

#include "broadcast/planner.h"
#include "broadcast/replay.h"
#include "common/json.h"

void plan_print_transfers(FILE *text, const struct plan *plan);
void plan_print_root(FILE *text, const struct plan *plan); /* if planning chose it */
void plan_print_summary(FILE *text, const struct plan *plan);
void plan_write_csv(const char *path, const struct plan *plan);
json_t *plan_json(const struct plan *plan);

/* Draw the transfers at their planned times or, unless it is NULL, as the replay measured them. */
void plan_write_gantt(const char *path, const struct plan *plan, const struct replay *replay);

void plan_write_tree(const char *path, const struct plan *plan);

/* Exact where the costs are whole numbers. */
json_t *time_json(const struct network *network, int64_t time);

/* What follows a time in text, such as " ms"; nothing if the unit is unknown. */
struct unit_suffix {
	char text[8];
};

struct unit_suffix unit_suffix(const struct network *network);

/* For pictures. The caller frees them. */
char *plan_title(const struct plan *plan, bool replayed);
char *time_axis_label(const struct network *network);

#endif
