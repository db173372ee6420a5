/* Names for addresses in this program's code, from addr2line. */
#ifndef MODEL_SYMBOLS_H
#define MODEL_SYMBOLS_H

#include "machine.h"

struct symbol {
	code_address address;
	char *place;     /* "file.c:12" */
	char *functions; /* "inner < outer", where the first is inlined into the second */
};

/* Ask for every return address first, then look them up, then read them. */
void symbols_ask(code_address address);
void symbols_look_up(void);
const struct symbol *symbol_at(code_address address);

#endif
