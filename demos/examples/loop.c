/* Fills an array with a loop, and sums it with a reduction. Later iterations take longer. */
#include <workpool/workpool.h>

#include <stdio.h>

enum {
	COUNT = 1000000
};

static bool is_prime[COUNT];

static int test_numbers(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)at;
	(void)arg;
	for (int n = (int)span->begin; n < span->end; n++) {
		int divisor = 2;
		while (divisor * divisor <= n && n % divisor != 0)
			divisor++;
		is_prime[n] = divisor * divisor > n;
	}
	return 0;
}

static int count_primes(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)at;
	(void)arg;
	for (int64_t n = span->begin; n < span->end; n++)
		*(long *)span->partial += is_prime[n];
	return 0;
}

static void add(void *into, const void *from, void *arg)
{
	(void)arg;
	*(long *)into += *(const long *)from;
}

int main(void)
{
	wpool *pool;
	long primes = 0;
	if (wpool_create(&pool, NULL) || wpool_for(pool, 2, COUNT, 0, test_numbers, NULL) ||
	    wpool_reduce(pool, 2, COUNT, 0, count_primes, add, NULL, &primes, sizeof primes))
		return 1;
	printf("%ld primes below %d\n", primes, COUNT);
	return wpool_destroy(pool);
}
