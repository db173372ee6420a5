/* A second opinion on the probe algorithm: recursive, with the whole network in view. */
#ifndef ELECT_TEST_PLAIN_PROBES_H
#define ELECT_TEST_PLAIN_PROBES_H

#include "algorithms/node.h"
#include "network/network.h"

/*
 * Fill in each node's verdict, and return the messages of all probes. Without `prune`, walks may
 * turn straight back. For networks of up to 8 nodes.
 */
uint64_t probe_plainly(const struct network *network, bool prune, enum verdict *verdicts);

#endif
