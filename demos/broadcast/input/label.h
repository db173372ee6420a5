/* A table's unit, by --unit, a header or a title such as "Median RTT (ms)", and the cells. */
#ifndef BROADCAST_LABEL_H
#define BROADCAST_LABEL_H

#include "broadcast/input.h"
#include "broadcast/input/entry.h"
#include "common/links.h"

struct unit_evidence {
	const char *file;
	enum quantity quantity;
	enum unit_id given, unit;
	bool needs_unit;           /* as there are rates */
	char other_label[64];      /* that suggests the other quantity, or "" */
	size_t counts[UNIT_COUNT]; /* of cells, zeros aside */
	size_t bare_line;          /* of the first without a unit */
	int bare_column;
};

/* As links_client's rate_unit(). */
int rate_label(enum measure measure, const char *label);

/* Once the links are open. Returns false if a label's unit is of the other quantity. */
bool evidence_start(struct unit_evidence *evidence, struct links *links, enum quantity quantity,
		    const struct input_options *options);

/* Set the entry's unit to the cell's. Returns false if that is unknown, or of the other quantity.
 */
bool evidence_add_cell(struct unit_evidence *evidence, const struct link *link, struct entry *entry,
		       struct problem *problem);

/* After the last cell. Returns false if the unit of one is needed and not known. */
bool evidence_settle(const struct unit_evidence *evidence, enum unit_id *unit,
		     struct problem *problem);

#endif
