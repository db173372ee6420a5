/*
 * The cells of one table that hold times or rates. A cell is judged only once it is known to be a
 * link between nodes in use, and the table's unit is settled after all of those.
 */
#ifndef BROADCAST_VALUES_H
#define BROADCAST_VALUES_H

#include "broadcast/input.h"
#include "broadcast/input/entry.h"
#include "broadcast/input/rows.h"

struct values {
	const struct rows *rows;
	const struct input_options *options;
	enum quantity quantity;
	enum unit_id unit; /* of the table; may stay NO_UNIT for times that are used alone */

	/* Private. */
	struct decimal *no_link_numbers;
	int no_link_count;
	char *texts; /* of each TEXT_ENTRY, whose digits are an offset here */
	size_t texts_size, texts_capacity;
	size_t unit_counts[UNIT_COUNT], zeros;
	struct position first_without_unit, first_zero;
};

struct values values_new(const struct rows *rows, const struct input_options *options,
			 enum quantity quantity);
void values_free(struct values *values);

/*
 * Take the unit from the flag, from a header on that line, or from the titles above it. Returns
 * false if they say that the table holds the other quantity.
 */
bool values_read_labels(struct values *values, const char *header, size_t line,
			struct problem *problem);

/* Keep a cell that may or may not prove to be in use. */
struct entry values_keep(struct values *values, const char *cell);
const char *values_text(const struct values *values, struct entry text_entry);

/* Judge a kept entry, or a cell. The entry is then a number, or empty for no link. */
bool values_use_entry(struct values *values, struct entry *entry, struct position at,
		      struct problem *problem);
bool values_use_cell(struct values *values, const char *cell, struct entry *entry,
		     struct position at, struct problem *problem);

/* After the last use. Returns false if the unit of a cell is needed and not known. */
bool values_settle(struct values *values, struct problem *problem);

/* After that: a used entry, in the table's unit. */
struct entry values_convert(const struct values *values, struct entry entry);

/* For messages: "cost" or "rate". */
const char *values_noun(const struct values *values);

#endif
