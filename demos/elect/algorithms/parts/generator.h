/* The program that elects on any network of n nodes, and has no variable but one bit. */
#ifndef ELECT_GENERATOR_H
#define ELECT_GENERATOR_H

#include "algorithms/algorithm.h"

enum {
	GENERATOR_MAX_NODES = 4 /* five nodes have millions of port numberings */
};

struct instruction {
	enum operation {
		SEND,
		RECEIVE,
		HALT
	} operation;
	uint8_t port;
	uint8_t value;    /* the bit to send, or the verdict */
	uint32_t next[2]; /* by the bit that was sent or received */
};

/* Instructions count from 1; 0 is a branch that no network takes. */
struct generated_program {
	struct instruction *code;
	uint32_t length;
	uint32_t entry[GENERATOR_MAX_NODES]; /* by degree */
	unsigned bits_per_arc;
};

/* Any thread may call this. The first call for an n blocks others while it generates. */
const struct generated_program *generated_program(unsigned n);

#endif
