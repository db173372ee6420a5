/*
 * A bundle carries a job's inputs, or its results, over a wire. Each part is a PART frame with
 * the file's mode, then DATA frames. An END frame with an errno value, or 0, closes it.
 *
 * No path travels with a bundle: the receiver has chosen a spool for each part beforehand.
 */
#ifndef FLOW_BUNDLE_H
#define FLOW_BUNDLE_H

#include "flow/remote/wire.h"
#include "flow/system/spool.h"

struct bundle {
	struct spool *parts;
	size_t count;
	size_t begun;    /* parts so far */
	uint64_t offset; /* in the last of them, when sending */
	uint64_t moved;  /* bytes of all parts so far */
	bool ended;
	int error; /* of either side */
};

/* With empty spools. */
struct bundle bundle_create(size_t count);
void bundle_free(struct bundle *bundle);

uint64_t bundle_size(const struct bundle *bundle);

/*
 * Put more of a bundle on the wire, until that holds `limit` bytes: other frames must not wait
 * behind a whole file. Returns true once the bundle has ended.
 */
bool bundle_send(struct bundle *bundle, struct wire *wire, uint32_t id, size_t limit);

/* Take a PART, DATA or END frame. Returns false if the frame does not belong here. */
bool bundle_receive(struct bundle *bundle, const struct frame *frame);

#endif
