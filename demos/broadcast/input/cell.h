/* What a cell looks like, before it is known what it is for. */
#ifndef BROADCAST_CELL_H
#define BROADCAST_CELL_H

#include "broadcast/units.h"

/* A cell such as "30.5 ms", taken apart. */
struct with_unit {
	char number[48];
	enum unit_id unit; /* NO_UNIT: the cell does not end in one, and `number` is not set */
};

struct with_unit split_unit(const char *cell);

/* With or without a unit. */
bool is_number(const char *cell);

bool is_dash(const char *cell);

/* A dash, "n/a" or the like, which people and programs write where they have no number. */
bool is_placeholder(const char *cell);

/* Neither empty, nor a number, nor a placeholder. */
bool is_text(const char *cell);

#endif
