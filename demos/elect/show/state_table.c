#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "show/history.h"

enum {
	ROUND_COLUMN,
	KIND_COLUMN,
	FIRST_PROCESS,
	GAP = 2
};

/* Its cells, line by line. It owns them; an empty one is NULL. */
struct grid {
	char **cells;
	size_t lines, columns, capacity;
};

/* Returns the processes' cells, which stay in place until the next line is added. */
static char **add_line(struct grid *grid, char *round, const char *kind)
{
	grid->cells = xgrow(grid->cells, &grid->capacity, (grid->lines + 1) * grid->columns,
			    sizeof(char *));

	char **line = grid->cells + grid->lines++ * grid->columns;

	memset(line, 0, grid->columns * sizeof(char *));
	line[ROUND_COLUMN] = round;
	line[KIND_COLUMN] = xstrdup(kind);
	return line + FIRST_PROCESS;
}

static void add_header(struct grid *grid, const struct report *report)
{
	const struct election *election = report->election;
	char **cells = add_line(grid, xstrdup(time_unit(election)), "");

	for (uint32_t v = 0; v < election->network->n; v++)
		cells[v] = election->uids ? xasprintf("%u (UID %" PRIu64 ")", v, election->uids[v])
					  : xasprintf("node %u", v);
}

/* Such as "8 out 2 → 0, 2; 7 in → 0 (lost)". A process's sends are told one after another. */
static void add_send(char **cell, const struct event *send, const char *previous_text)
{
	bool again = *cell && strcmp(previous_text, send->text) == 0;
	char *item = xasprintf("%s%s%u%s", again ? "" : send->text, again ? "" : " → ",
			       send->receiver, send->fate == DELIVERED ? "" : " (lost)");

	join(cell, again ? ", " : "; ", item);
	free(item);
}

/* A line for the events of one kind, if there are any. */
static void add_events(struct grid *grid, const struct event *first, const struct event *end,
		       enum event_kind kind)
{
	char **cells = NULL;
	const char *previous_text = "";

	for (const struct event *event = first; event < end; event++) {
		if (event->kind != kind || (!event->text && !event->state))
			continue;
		if (!cells)
			cells = add_line(grid, NULL, kind == EVENT_SEND ? "sends" : "starts");
		if (event->text) {
			add_send(&cells[event->position], event, previous_text);
			previous_text = event->text;
		} else {
			cells[event->position] = xstrdup(event->state);
		}
	}
}

/* `states` has each process's latest, and is brought up to the end of the round. */
static void add_round(struct grid *grid, const struct event *first, const struct event *end,
		      const char **states)
{
	size_t top = grid->lines;

	add_events(grid, first, end, EVENT_WAKE);
	add_events(grid, first, end, EVENT_SEND);
	for (const struct event *event = first; event < end; event++)
		if (event->state || event->kind == EVENT_CRASH)
			states[event->position] = event->state ? event->state : "crashed";

	char **cells = add_line(grid, NULL, "state");

	for (size_t v = 0; v < grid->columns - FIRST_PROCESS; v++)
		cells[v] = xstrdup(states[v] ? states[v] : "asleep");
	grid->cells[top * grid->columns + ROUND_COLUMN] = xasprintf("%" PRIu64, first->round);
}

static void print_and_free(FILE *stream, struct grid *grid)
{
	size_t *widths = xcalloc(grid->columns, sizeof(*widths));

	for (size_t i = 0; i < grid->lines * grid->columns; i++)
		if (grid->cells[i])
			widths[i % grid->columns] =
				greater(widths[i % grid->columns], terminal_width(grid->cells[i]));
	for (size_t line = 0; line < grid->lines; line++) {
		size_t padding = 0; /* held back, so that no line ends in spaces */

		for (size_t column = 0; column < grid->columns; column++) {
			char *cell = grid->cells[line * grid->columns + column];

			if (cell) {
				fprintf(stream, "%*s", (int)padding, "");
				put_terminal(stream, cell);
				padding = widths[column] - terminal_width(cell) + GAP;
			} else {
				padding += widths[column] + GAP;
			}
			free(cell);
		}
		fputc('\n', stream);
	}
	free(widths);
	free(grid->cells);
}

void state_table_print(FILE *stream, const struct history *history, const struct report *report)
{
	uint32_t n = report->election->network->n;
	struct grid grid = {.columns = FIRST_PROCESS + (size_t)n};
	const char **states = xcalloc(n, sizeof(*states));
	const struct event *events = history->events;

	add_header(&grid, report);
	for (size_t first = 0, end = 0;
	     first < history->count && events[first].round != history->cut_in_round; first = end) {
		while (end < history->count && events[end].round == events[first].round)
			end++;
		add_round(&grid, events + first, events + end, states);
	}
	print_and_free(stream, &grid);
	if (history->cut_in_round)
		fputs("The run goes on.\n", stream);
	fputc('\n', stream);
	free(states);
}
