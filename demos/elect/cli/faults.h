/*
 * The lists of --wake, --crash and --lose. These fail the program on bad input, and the caller
 * frees what they return.
 */
#ifndef ELECT_FAULTS_H
#define ELECT_FAULTS_H

#include "run/election.h"

/* From "POS:ROUND,...": a round for each of n positions, or 0 where none is given. */
uint64_t *parse_rounds(const char *option, const char *text, uint32_t n);

/* From "ROUND:POS:LINK,...", sorted. */
struct loss *parse_losses(const char *text, const struct network *network, size_t *count);

#endif
