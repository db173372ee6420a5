/* Messages of one bit, each carried in a byte. */
#ifndef ELECT_BIT_H
#define ELECT_BIT_H

#include "algorithms/algorithm.h"

static inline void bit_send(struct node *self, unsigned port, bool bit)
{
	node_send(self, port, &bit, sizeof(bit));
}

static inline bool bit_of(const void *message)
{
	return *(const bool *)message;
}

static inline uint64_t bit_message_bits(const void *message, size_t size)
{
	(void)message;
	return size / sizeof(bool);
}

static inline char *bit_describe(const void *message, size_t size)
{
	(void)size;
	return xstrdup(bit_of(message) ? "1" : "0");
}

#endif
