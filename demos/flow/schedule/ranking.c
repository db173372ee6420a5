#include "flow/schedule/ranking.h"

#include <stdlib.h>

#include "common/alloc.h"

enum {
	WORD_BITS = 64
};

_Static_assert(MAX_JOBS < WORD_BITS * WORD_BITS * WORD_BITS * WORD_BITS, "the top is one word");

struct keyed_job {
	double key;
	uint32_t job;
};

static int by_key_then_row(const void *left, const void *right)
{
	const struct keyed_job *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return a->job < b->job ? -1 : 1;
}

void ranking_init(struct ranking *ranking, struct workload workload, ranking_key *key)
{
	size_t count = workload.count, words = count;
	struct keyed_job *sorted = xmalloc(count, sizeof(*sorted));

	*ranking = (struct ranking){.workload = workload,
				    .key = key,
				    .job_at = xmalloc(count, sizeof(uint32_t)),
				    .rank_of = xmalloc(count, sizeof(uint32_t))};
	for (int level = 0; level < RANKING_LEVELS; level++) {
		words = words / WORD_BITS + 1;
		ranking->bits[level] = xcalloc(words, sizeof(uint64_t));
	}
	for (uint32_t job = 0; job < count; job++)
		sorted[job] = (struct keyed_job){key(&workload.jobs[job]), job};
	qsort(sorted, count, sizeof(*sorted), by_key_then_row);
	for (uint32_t rank = 0; rank < count; rank++) {
		ranking->job_at[rank] = sorted[rank].job;
		ranking->rank_of[sorted[rank].job] = rank;
		ranking_add(ranking, sorted[rank].job);
	}
	free(sorted);
}

void ranking_free(struct ranking *ranking)
{
	for (int level = 0; level < RANKING_LEVELS; level++)
		free(ranking->bits[level]);
	free(ranking->job_at);
	free(ranking->rank_of);
}

void ranking_add(struct ranking *ranking, size_t job)
{
	size_t bit = ranking->rank_of[job];

	for (int level = 0; level < RANKING_LEVELS; level++, bit /= WORD_BITS)
		ranking->bits[level][bit / WORD_BITS] |= UINT64_C(1) << (bit % WORD_BITS);
}

void ranking_remove(struct ranking *ranking, size_t job)
{
	size_t bit = ranking->rank_of[job];

	for (int level = 0; level < RANKING_LEVELS; level++, bit /= WORD_BITS) {
		uint64_t *word = &ranking->bits[level][bit / WORD_BITS];

		*word &= ~(UINT64_C(1) << (bit % WORD_BITS));
		if (*word)
			break;
	}
}

static size_t next_bit(const struct ranking *ranking, int level, size_t bit)
{
	const uint64_t *words = ranking->bits[level];
	uint64_t rest = words[bit / WORD_BITS] >> (bit % WORD_BITS);

	if (rest)
		return bit + (size_t)__builtin_ctzll(rest);
	if (level + 1 == RANKING_LEVELS)
		return NONE;

	size_t word = next_bit(ranking, level + 1, bit / WORD_BITS + 1);

	return word == NONE ? NONE : word * WORD_BITS + (size_t)__builtin_ctzll(words[word]);
}

size_t ranking_next(const struct ranking *ranking, size_t rank)
{
	return rank < ranking->workload.count ? next_bit(ranking, 0, rank) : NONE;
}

size_t ranking_count_below(const struct ranking *ranking, double key)
{
	size_t low = 0, high = ranking->workload.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (ranking->key(&ranking->workload.jobs[ranking->job_at[middle]]) < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
