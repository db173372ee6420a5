/* Rearranging arrays in place. Any thread may call these. */
#ifndef ELECT_PERMUTATION_H
#define ELECT_PERMUTATION_H

#include <stdbool.h>
#include <stdint.h>

/* Step to the next order in the dictionary. After the last, return false with the first. */
bool next_permutation(uint32_t *values, uint32_t count);

void shuffle(uint32_t *values, uint32_t count, uint64_t *random);

#endif
