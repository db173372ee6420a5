#include "cholesky.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

static double *matrix;
static size_t side, tiles; /* rows in a tile, and tiles in a row */

static double *tile(size_t index)
{
	return matrix + index * side * side;
}

static double *entry(size_t row, size_t column)
{
	return tile(row / side * tiles + column / side) + row % side * side + column % side;
}

/* Four sums, so that an addition need not wait for the one before it. */
static double dot(const double *a, const double *b, size_t count)
{
	double sums[4] = {0};
	size_t i = 0;

	for (; i + 4 <= count; i += 4)
		for (size_t lane = 0; lane < 4; lane++)
			sums[lane] += a[i + lane] * b[i + lane];
	for (; i < count; i++)
		sums[0] += a[i] * b[i];
	return sums[0] + sums[1] + sums[2] + sums[3];
}

/* LAPACK's potrf if the tile is the diagonal one itself, and else trsm. */
static void solve(double *a, const double *diagonal)
{
	for (size_t i = 0; i < side; i++) {
		for (size_t j = 0; j < (a == diagonal ? i + 1 : side); j++) {
			double rest = a[i * side + j] - dot(a + i * side, diagonal + j * side, j);

			a[i * side + j] = a == diagonal && i == j ? sqrt(rest)
								  : rest / diagonal[j * side + j];
		}
	}
}

/* gemm, or syrk if both factors are one tile. */
static void update(double *a, const double *left, const double *right)
{
	for (size_t i = 0; i < side; i++)
		for (size_t j = 0; j < (left == right ? i + 1 : side); j++)
			a[i * side + j] -= dot(left + i * side, right + j * side, side);
}

static void run(const graph_task *task)
{
	double *own = tile(task->writes);

	if (task->read_count == 0)
		solve(own, own);
	else if (task->reads[0] % (tiles + 1) == 0)
		solve(own, tile(task->reads[0]));
	else
		update(own, tile(task->reads[0]), tile(task->reads[task->read_count - 1]));
}

/* The factor has column + 1 from the diagonal down. Sums of such whole numbers are exact. */
static void fill_matrix(void)
{
	matrix = calloc(tiles * tiles * side * side, sizeof *matrix);
	if (!matrix)
		err(EXIT_FAILURE, "matrix");
	for (size_t row = 0; row < tiles * side; row++) {
		double sum = 0;

		for (size_t column = 0; column <= row; column++)
			*entry(row, column) = sum += (double)((column + 1) * (column + 1));
	}
}

task_graph cholesky_begin(uint32_t order, uint32_t tile_side)
{
	uint32_t n = (order + tile_side - 1) / tile_side;
	task_graph graph = graph_make((size_t)n * (n + 1) * (n + 2) / 6, (size_t)n * n, run);
	graph_task *task = graph.tasks;

	side = tile_side;
	tiles = n;
	fill_matrix();
	for (uint32_t k = 0; k < n; k++) {
		for (uint32_t i = k; i < n; i++)
			*task++ = (graph_task){i * n + k, i != k, {k * n + k}};
		for (uint32_t i = k + 1; i < n; i++)
			for (uint32_t j = k + 1; j <= i; j++)
				*task++ = (graph_task){
					i * n + j, 1 + (i != j), {i * n + k, j * n + k}};
	}
	return graph;
}

uint64_t cholesky_end(void)
{
	uint64_t wrong = 0;

	for (size_t row = 0; row < tiles * side; row++)
		for (size_t column = 0; column <= row; column++)
			wrong += *entry(row, column) != (double)(column + 1);
	free(matrix);
	return wrong;
}
