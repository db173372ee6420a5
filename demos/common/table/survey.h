/* Finding a table's delimiter, titles and header from its first rows. */
#ifndef COMMON_TABLE_SURVEY_H
#define COMMON_TABLE_SURVEY_H

#include "common/table.h"

enum {
	SURVEY_ROWS = 100,
	SURVEY_BYTES = 1 << 20
};

struct table_shape {
	char delimiter;
	size_t first_line; /* of the header, or else of the data; rows above it are titles */
	bool has_header;
};

/* Returns false if the layout needs a header that is not there, or its place is in doubt. */
bool survey_table(const char *name, const char *sample, size_t size,
		  const struct table_layout *layout, struct table_shape *shape,
		  struct problem *problem);

/* Set the index of each column. Returns false if the header names one twice. */
bool locate_columns(const char *name, const struct table_row *header,
		    const struct table_layout *layout, struct problem *problem);

#endif
