/* The work of a whole program that compresses its standard input. */
#include "works.h"

#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

/* Words, some much commoner than others, which compress about as well as prose. */
static uint64_t write_text(FILE *file, uint64_t size)
{
	uint64_t random = 1, crc = 0;

	for (uint64_t written = 0; written < size;) {
		unsigned char word[16];
		size_t length = 0;

		random = burn_steps(random, 1);
		uint64_t letters = burn_steps(((random >> 32) & 0x3fff) >> (random >> 60), 2);
		for (size_t end = 2 + (letters >> 61); length < end; letters /= 26)
			word[length++] = (unsigned char)('a' + letters % 26);
		word[length++] = ' ';
		if (fwrite(word, 1, length, file) != length)
			err(EXIT_FAILURE, "text");
		written += length;
		crc = crc32_z(crc, word, length);
	}
	return crc;
}

static uint64_t crc_of_content(const char *path)
{
	static unsigned char block[1 << 16];
	gzFile file = gzopen(path, "rb");
	uint64_t crc = 0;

	if (!file || gzdirect(file))
		errx(EXIT_FAILURE, "the output is not compressed");
	for (int count; (count = gzread(file, block, sizeof block)) > 0;)
		crc = crc32_z(crc, block, (size_t)count);
	if (gzclose(file) != Z_OK)
		errx(EXIT_FAILURE, "the output is cut short");
	return crc;
}

static void gzip(const runtime *on, work_input input, perf_trial *trial)
{
	FILE *text = tmpfile(), *packed = tmpfile();
	char path[32];
	perf_usage usage;

	OFFERED(on->gzip_command[0]);
	if (!text || !packed)
		err(EXIT_FAILURE, "tmpfile");
	trial->answer = write_text(text, input.size);
	snprintf(path, sizeof path, "/dev/fd/%d", fileno(packed));
	if (fflush(text) || dup2(fileno(text), STDIN_FILENO) < 0 || fclose(text) ||
	    lseek(STDIN_FILENO, 0, SEEK_SET) || !perf_child_exec(on->gzip_command, path, &usage))
		errx(EXIT_FAILURE, "%s failed", on->gzip_command[0]);
	trial->value = usage.seconds;
	expect(crc_of_content(path), trial->answer);
	fclose(packed);
}

const work gzip_works[] = {{"gzip", .run = gzip}, {0}};
