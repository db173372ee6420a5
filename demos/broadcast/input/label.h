/* What a header or a title, such as "src_region" or "Median RTT (ms)", says of its numbers. */
#ifndef BROADCAST_LABEL_H
#define BROADCAST_LABEL_H

#include "broadcast/units.h"

/* Whether one of its words is among choices such as "from|source". */
bool label_has(const char *label, const char *choices);

/* Whether it has a word such as "latency", or for a rate, such as "throughput". */
bool label_names(const char *label, enum quantity quantity);

/* Its unit of that quantity, or NO_UNIT if it has none, or several. */
enum unit_id label_unit(const char *label, enum quantity quantity);

#endif
