#include "symbols.h"

#include "common/alloc.h"
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct symbol *symbols;
static size_t count, capacity;

const struct symbol *symbol_at(code_address address)
{
	for (size_t i = 0; i < count; i++)
		if (symbols[i].address == address)
			return &symbols[i];
	return NULL;
}

void symbols_ask(code_address address)
{
	if (symbol_at(address))
		return;
	symbols = xgrow(symbols, &capacity, count + 1, sizeof *symbols);
	symbols[count++] = (struct symbol){.address = address};
}

/* A line is "ADDRESS: FUNCTION at PLACE", or " (inlined by) FUNCTION at PLACE" below one. */
static void read_symbols(FILE *listing)
{
	char line[1024], function[256], place[256];

	for (size_t read = 0; fgets(line, sizeof line, listing);) {
		if (read > 0 && sscanf(line, " (inlined by) %255s", function) == 1) {
			char *inner = symbols[read - 1].functions;

			symbols[read - 1].functions = xasprintf("%s < %s", inner, function);
			free(inner);
		} else if (read < count) {
			bool known = sscanf(line, "%*s %255s at %255s", function, place) == 2;

			symbols[read].functions = xstrdup(known ? function : "?");
			symbols[read++].place = xstrdup(known ? place : "?");
		}
	}
}

void symbols_look_up(void)
{
	char **words = xcalloc(count + 4, sizeof *words), path[32];
	FILE *listing = tmpfile();
	perf_usage usage;

	if (!listing)
		fail("cannot make a temporary file");
	words[0] = xstrdup("addr2line");
	words[1] = xstrdup("-afipse");
	words[2] = xasprintf("/proc/%d/exe", getpid());
	/* The byte before a return address belongs to the call. */
	for (size_t i = 0; i < count; i++)
		words[3 + i] = xasprintf("%x", symbols[i].address - 1);
	snprintf(path, sizeof path, "/dev/fd/%d", fileno(listing));
	if (count > 0 && !perf_child_exec((const char *const *)words, path, &usage))
		fail("a profile needs addr2line, from binutils");
	read_symbols(listing);
	fclose(listing);
	for (char **word = words; *word; word++)
		free(*word);
	free(words);
}
