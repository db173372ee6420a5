/* Counts the ways to place n queens, row by row, with a bit for each column. */
#ifndef PERF_QUEENS_H
#define PERF_QUEENS_H

#include <stdint.h>

typedef struct queens_board {
	uint32_t unused;      /* columns without a queen */
	uint32_t left, right; /* squares of this row that are attacked along each diagonal */
	unsigned task_rows;   /* the cut-off: rows still to be searched by tasks */
} queens_board;

static inline uint32_t queens_safe(const queens_board *board)
{
	return board->unused & ~(board->left | board->right);
}

/* The next row's board, after a queen is put on the lowest of `squares`. */
static inline queens_board queens_place(const queens_board *board, uint32_t squares)
{
	uint32_t square = squares & -squares;
	queens_board next = {board->unused ^ square, (board->left | square) << 1,
			     (board->right | square) >> 1, board->task_rows - 1};

	return next;
}

/* Add a board's solutions to the tally, without tasks. */
void queens_serial(const queens_board *board);

#endif
