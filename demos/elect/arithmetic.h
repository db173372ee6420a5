/* Counts that stop at UINT64_MAX instead of wrapping, and the sizes of numbers. */
#ifndef ELECT_ARITHMETIC_H
#define ELECT_ARITHMETIC_H

#include <stdint.h>

static inline uint64_t plus(uint64_t a, uint64_t b)
{
	return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline uint64_t times(uint64_t a, uint64_t b)
{
	return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static inline uint64_t power_of_two(uint64_t exponent)
{
	return exponent < 64 ? (uint64_t)1 << exponent : UINT64_MAX;
}

static inline uint64_t lesser(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t greater(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* For qsort(). */
static inline int compare_uint64(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

/* The binary digits of a number, with no leading zeros: 0 has none. */
static inline unsigned bit_length(uint64_t value)
{
	return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static inline unsigned ceil_log2(uint64_t value)
{
	return value ? bit_length(value - 1) : 0;
}

#endif
