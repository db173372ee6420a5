/*
 * A parcel carries a job's inputs, or its results, over a wire. Each part is a PART frame with
 * the file's mode, then DATA frames. An END frame with an errno value, or 0, closes it.
 *
 * No path travels with a parcel: the receiver has chosen a spool for each part beforehand.
 */
#ifndef FLOW_PARCEL_H
#define FLOW_PARCEL_H

#include "flow/remote/wire.h"
#include "flow/system/spool.h"

struct parcel {
	struct spool *parts;
	size_t count;
	size_t begun;    /* parts so far */
	uint64_t offset; /* in the last of them, when sending */
	uint64_t moved;  /* bytes of all parts so far */
	bool ended;
	int error; /* of either side */
};

/* With empty spools. */
struct parcel parcel_create(size_t count);
void parcel_free(struct parcel *parcel);

uint64_t parcel_size(const struct parcel *parcel);

/*
 * Put more of a parcel on the wire, until that holds `limit` bytes: other frames must not wait
 * behind a whole file. Returns true once the parcel has ended.
 */
bool parcel_send(struct parcel *parcel, struct wire *wire, uint32_t id, size_t limit);

/* Take a PART, DATA or END frame. Returns false if the frame does not belong here. */
bool parcel_receive(struct parcel *parcel, const struct frame *frame);

#endif
