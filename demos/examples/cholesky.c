/* Tiled Cholesky factorisation on futures: cholesky [WORKERS] */
#include <workpool/workpool.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	SIDE = 32, /* rows in a tile */
	TILES = 16,
	ORDER = SIDE * TILES
};

/* The factor replaces the lower triangle. */
static double a[ORDER][ORDER];

/* Tile (i, j) is changed by a step for each column k of tiles, from 0 to j. */
static struct step {
	int i, j, k;
} steps[TILES][TILES][TILES];

/* LAPACK has four names for this: potrf and trsm if k is j, and else syrk and gemm. */
static int update(wpool_context *context, void *arg)
{
	(void)context;
	const struct step *step = arg;
	for (int row = step->i * SIDE; row < (step->i + 1) * SIDE; row++) {
		for (int col = step->j * SIDE; col < (step->j + 1) * SIDE && col <= row; col++) {
			double rest = a[row][col];
			for (int n = step->k * SIDE; n < (step->k + 1) * SIDE && n < col; n++)
				rest -= a[row][n] * a[col][n];
			if (step->k < step->j)
				a[row][col] = rest;
			else if (col < row)
				a[row][col] = rest / a[col][col];
			else if (rest > 0)
				a[row][col] = sqrt(rest);
			else
				return -EDOM; /* the matrix is not positive definite */
		}
	}
	return 0;
}

/* A step starts after the latest steps on the tile that it changes and on the two that it reads. */
static int add_step(wpool_group *group, wpool_future *latest[TILES][TILES], struct step *step)
{
	wpool_future *own = latest[step->i][step->j], *after[3], *added;
	wpool_future *uses[3] = {own, latest[step->i][step->k], latest[step->j][step->k]};
	size_t count = 0;
	for (int n = 0; n < 3; n++)
		if (uses[n])
			after[count++] = uses[n];
	int error = wpool_async(&added, group, update, step, after, count);
	latest[step->i][step->j] = error ? NULL : added;
	wpool_future_release(own);
	return error;
}

static int factorise(wpool_group *group)
{
	wpool_future *latest[TILES][TILES] = {0};
	int error = 0;
	for (int k = 0; k < TILES; k++)
		for (int i = k; i < TILES; i++)
			for (int j = k; j <= i && !error; j++) {
				steps[i][j][k] = (struct step){i, j, k};
				error = add_step(group, latest, &steps[i][j][k]);
			}
	for (int tile = 0; tile < TILES * TILES; tile++)
		wpool_future_release(latest[tile / TILES][tile % TILES]);
	int status = wpool_group_wait(group);
	return status ? status : error;
}

int main(int argc, char **argv)
{
	/* Row r of this matrix's factor is r + 1 throughout, and no step has to round. */
	for (int row = 0; row < ORDER; row++)
		for (int col = 0; col <= row; col++)
			a[row][col] = (row + 1.0) * (col + 1) * (col + 1);

	wpool *pool;
	wpool_group *group;
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
	if (wpool_create(&pool, &options) || wpool_group_create(&group, pool, NULL) ||
	    factorise(group))
		return 1;
	int right = 0;
	for (int row = 0; row < ORDER; row++)
		for (int col = 0; col <= row; col++)
			right += a[row][col] == row + 1;
	printf("%d of %d entries are right\n", right, ORDER * (ORDER + 1) / 2);
	wpool_group_destroy(group);
	return wpool_destroy(pool);
}
