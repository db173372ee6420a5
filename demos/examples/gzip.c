/*
 * Compresses standard input to standard output on a pipeline: gzip [WORKERS]
 * The blocks are always cut at the same places, so any number of workers gives the same bytes.
 */
#define ZLIB_CONST
#include <workpool/workpool.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
	BLOCK = 128 << 10,
	WINDOW = 32 << 10 /* how far back deflate looks */
};

struct block {
	unsigned char window[WINDOW], plain[BLOCK], packed[BLOCK + BLOCK / 8];
	size_t plain_size, packed_size;
	unsigned long crc;
};

/* Only stages that are not parallel use this, and each has its own members. */
struct stream {
	unsigned char window[WINDOW];
	unsigned long crc, size;
};

static int read_block(wpool_cursor *at, wpool_token *token, void *arg)
{
	(void)at;
	struct stream *stream = arg;
	struct block *block = token->slot;
	block->plain_size = fread(block->plain, 1, BLOCK, stdin);
	token->end = block->plain_size == 0;
	memcpy(block->window, stream->window, WINDOW);
	memcpy(stream->window, block->plain + BLOCK - WINDOW, WINDOW);
	return ferror(stdin) ? -errno : 0;
}

static int compress_block(wpool_cursor *at, wpool_token *token, void *arg)
{
	(void)at, (void)arg;
	struct block *block = token->slot;
	z_stream zlib = {.next_in = block->plain,
			 .avail_in = (unsigned)block->plain_size,
			 .next_out = block->packed,
			 .avail_out = sizeof block->packed};
	if (deflateInit2(&zlib, 6, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
		return -ENOMEM;
	if (token->number > 0)
		deflateSetDictionary(&zlib, block->window, WINDOW);
	deflate(&zlib, Z_SYNC_FLUSH); /* ends on a whole byte, so that the next block can follow */
	block->packed_size = zlib.total_out;
	block->crc = crc32_z(0, block->plain, block->plain_size);
	deflateEnd(&zlib);
	return 0;
}

static int put(const void *bytes, size_t size)
{
	return fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0 ? 0 : -errno;
}

static int write_block(wpool_cursor *at, wpool_token *token, void *arg)
{
	(void)at;
	struct stream *stream = arg;
	const struct block *block = token->slot;
	stream->crc = crc32_combine(stream->crc, block->crc, (z_off_t)block->plain_size);
	stream->size += block->plain_size;
	return put(block->packed, block->packed_size);
}

static int compress_stream(wpool *pool)
{
	static struct stream stream;
	const wpool_stage stages[] = {
		{.fn = read_block}, {.fn = compress_block, .parallel = true}, {.fn = write_block}};
	size_t count = 4 * (size_t)wpool_workers(pool);
	struct block *blocks = calloc(count, sizeof *blocks);
	int error = blocks ? put("\x1f\x8b\x08\0\0\0\0\0\0\x03", 10) : -ENOMEM;
	if (!error)
		error = wpool_pipeline(pool, stages, 3, blocks, sizeof *blocks, count, &stream);
	free(blocks);

	unsigned char trailer[10] = {3, 0}; /* an empty last block, then the CRC and the size */
	for (int i = 0; i < 4; i++) {
		trailer[2 + i] = (unsigned char)(stream.crc >> 8 * i);
		trailer[6 + i] = (unsigned char)(stream.size >> 8 * i);
	}
	return error ? error : put(trailer, sizeof trailer);
}

int main(int argc, char **argv)
{
	wpool *pool = NULL;
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
	int error = wpool_create(&pool, &options);
	if (!error)
		error = compress_stream(pool);
	if (error)
		fprintf(stderr, "gzip: %s\n", strerror(-error));
	return wpool_destroy(pool) || error;
}
