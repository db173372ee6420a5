/* Studies that differ in size alone, smallest first, as a table, JSON and a plot. */
#ifndef BROADCAST_STUDY_REPORT_H
#define BROADCAST_STUDY_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "broadcast/study.h"

void studies_print(FILE *text, const struct study *studies, size_t count);
json_t *studies_json(const struct study *studies, size_t count);
void studies_plot(const char *path, const struct study *studies, size_t count);

#endif
