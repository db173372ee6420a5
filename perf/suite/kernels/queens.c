#include "queens.h"

#include "tally.h"

void queens_serial(const queens_board *board)
{
	if (!board->unused)
		tally_add(1);
	for (uint32_t squares = queens_safe(board); squares; squares &= squares - 1) {
		queens_board next = queens_place(board, squares);

		queens_serial(&next);
	}
}
