/* Where virtual time went: by activity, by place in the source and by cache line. */
#include "symbols.h"

#include "common/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	FRAMES = 3,
	SITE_BITS = 16,
	LINE_BITS = 22,
	ROWS_SHOWN = 20
};

/* A charged address, and the return addresses of the calls that led there. */
struct site {
	code_address frames[FRAMES];
	ticks time[ACTIVITIES];
};

struct moved_line {
	uintptr_t number;
	uint64_t transfers;
	ticks wait;
	code_address reader, writer; /* the latest that missed */
};

/* A row of a printed table: the sites that share a name. */
struct row {
	char *name;
	ticks lost, time[ACTIVITIES];
};

static const char *const activity_names[ACTIVITIES] = {"work",   "code",    "lines", "spin",
						       "kernel", "barrier", "intr",  "asleep"};

/* Hash tables with linear probing. */
static struct site sites[1 << SITE_BITS];
static struct moved_line moved_lines[1 << LINE_BITS];
static size_t moved_count;

static ticks started = NEVER, stopped = NEVER, totals[ACTIVITIES], total;

void profile_start(void)
{
	started = machine.self->now;
}

void profile_stop(void)
{
	stopped = machine.self->now;
}

static size_t hash(uint64_t key, unsigned bits)
{
	return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

static struct site *present_site(void)
{
	const struct thread *self = machine.self;
	code_address frames[FRAMES] = {self->site};
	uint64_t key = self->site;

	for (unsigned i = 1; i < FRAMES && i < self->depth; i++) {
		frames[i] = self->callers[(self->depth + 1 - i) % CALLS_KEPT];
		key = key << 20 ^ frames[i];
	}
	for (size_t i = hash(key, SITE_BITS), tries = 0; tries < COUNT_OF(sites); tries++) {
		struct site *site = &sites[(i + tries) % COUNT_OF(sites)];

		if (!site->frames[0])
			memcpy(site->frames, frames, sizeof frames);
		if (memcmp(site->frames, frames, sizeof frames) == 0)
			return site;
	}
	machine_fail("the profile has too many sites");
}

void profile_time(enum activity activity, ticks length)
{
	ticks now = machine.self->now;
	ticks from = now > started ? now : started;
	ticks to = now + length < stopped ? now + length : stopped;

	if (from >= to)
		return;
	present_site()->time[activity] += to - from;
	totals[activity] += to - from;
	total += to - from;
}

void profile_transfer(uintptr_t address, bool writes, ticks wait)
{
	uintptr_t number = address / LINE_SIZE;
	size_t i = hash(number, LINE_BITS);

	if (machine.self->now < started || machine.self->now > stopped)
		return;
	while (moved_lines[i].number && moved_lines[i].number != number)
		i = (i + 1) % COUNT_OF(moved_lines);
	struct moved_line *line = &moved_lines[i];

	if (!line->number && ++moved_count == COUNT_OF(moved_lines))
		machine_fail("the profile has too many lines");
	line->number = number;
	line->transfers++;
	line->wait += wait;
	*(writes ? &line->writer : &line->reader) = machine.self->site;
}

static double percent(ticks time)
{
	return 100.0 * (double)time / (double)total;
}

/* The place, if wanted, and then the innermost `most` functions. */
static char *name_of(const struct site *site, bool with_place, unsigned most)
{
	char *name = xasprintf("%s%s%s", with_place ? symbol_at(site->frames[0])->place : "",
			       with_place ? " " : "", symbol_at(site->frames[0])->functions);

	for (unsigned i = 1; i < FRAMES && site->frames[i]; i++) {
		char *inner = name;

		name = xasprintf("%s < %s", inner, symbol_at(site->frames[i])->functions);
		free(inner);
	}
	for (char *at = name; (at = strstr(at + 1, " < "));)
		if (--most == 0)
			*at = '\0';
	return name;
}

static int by_time_lost(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return a->lost != b->lost ? (a->lost < b->lost ? 1 : -1) : strcmp(a->name, b->name);
}

static void print_row(const struct row *row)
{
	printf("  %7.2f", percent(row->lost));
	for (int activity = EXECUTING; activity < ACTIVITIES; activity++)
		printf(row->time[activity] ? " %7.2f" : "       .", percent(row->time[activity]));
	printf("  %s\n", row->name);
}

static void print_sites(const char *title, bool with_place, unsigned functions)
{
	struct row *rows = xcalloc(COUNT_OF(sites), sizeof *rows);
	size_t count = 0;

	for (const struct site *site = sites; site < sites + COUNT_OF(sites); site++) {
		if (!site->frames[0])
			continue;
		char *name = name_of(site, with_place, functions);
		struct row *row = rows;

		while (row->name && strcmp(row->name, name) != 0)
			row++;
		count += !row->name;
		free(row->name);
		row->name = name;
		for (int activity = EXECUTING; activity < ACTIVITIES; activity++) {
			row->time[activity] += site->time[activity];
			row->lost += site->time[activity];
		}
	}
	qsort(rows, count, sizeof *rows, by_time_lost);
	printf("\n     lost");
	for (int activity = EXECUTING; activity < ACTIVITIES; activity++)
		printf(" %7s", activity_names[activity]);
	printf("  %s\n", title);
	for (size_t i = 0; i < count; i++) {
		if (i < ROWS_SHOWN && percent(rows[i].lost) >= 0.005)
			print_row(&rows[i]);
		free(rows[i].name);
	}
	free(rows);
}

static int by_wait(const void *left, const void *right)
{
	const struct moved_line *a = left, *b = right;

	return a->wait != b->wait ? (a->wait < b->wait ? 1 : -1)
				  : (a->number > b->number) - (a->number < b->number);
}

/* Moves the lines to the front of their table, longest wait first. Returns how many to show. */
static size_t rank_lines(void)
{
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(moved_lines); i++)
		if (moved_lines[i].number)
			moved_lines[count++] = moved_lines[i];
	qsort(moved_lines, count, sizeof *moved_lines, by_wait);
	return count < ROWS_SHOWN / 2 ? count : ROWS_SHOWN / 2;
}

static void print_user(const char *role, code_address address)
{
	if (address)
		printf("%24s %s %s\n", role, symbol_at(address)->place,
		       symbol_at(address)->functions);
}

static void print_line(const struct moved_line *line)
{
	uintptr_t address = line->number * LINE_SIZE;
	const struct block *block = memory_block_at(address);

	printf("  %7.2f %9lu  ", percent(line->wait), line->transfers);
	if (!block)
		printf("the variable at %#lx\n", address);
	else if (!block->site)
		printf("on a stack, at %#lx\n", address);
	else
		printf("byte %lu of a block from %s %s\n", address - block->start,
		       symbol_at(block->site)->place, symbol_at(block->site)->functions);
	print_user("W", line->writer);
	print_user("R", line->reader);
}

void profile_print(void)
{
	size_t shown = rank_lines();

	for (size_t i = 0; i < COUNT_OF(sites); i++)
		for (unsigned frame = 0; frame < FRAMES; frame++)
			symbols_ask(sites[i].frames[frame]);
	for (const struct moved_line *line = moved_lines; line < moved_lines + shown; line++) {
		const struct block *block = memory_block_at(line->number * LINE_SIZE);

		symbols_ask(line->reader);
		symbols_ask(line->writer);
		symbols_ask(block ? block->site : 0);
	}
	symbols_look_up();

	printf("\n  Percent of all threads' time:");
	for (int activity = 0; activity < ACTIVITIES; activity++)
		printf(" %s %.1f", activity_names[activity], percent(totals[activity]));
	putchar('\n');
	print_sites("by function < caller", false, 2);
	print_sites("by source line", true, 5);
	printf("\n     wait transfers  by cache line, with the last writer and reader to miss "
	       "it\n");
	for (size_t i = 0; i < shown; i++)
		print_line(&moved_lines[i]);
	putchar('\n');
}
