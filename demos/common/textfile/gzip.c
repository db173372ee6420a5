#include "common/textfile/gzip.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

enum {
	DAMAGE_SEARCH_BYTES = 128 << 20,
	GZIP_WINDOW_BITS = 16 + MAX_WBITS /* as inflateInit2() asks for the gzip wrapper */
};

struct gzip *gzip_open(const char *head, size_t size, size_t (*read)(void *, char *, size_t),
		       void *context)
{
	struct gzip *gzip = xcalloc(1, sizeof *gzip);

	gzip->read = read;
	gzip->context = context;
	gzip->zlib.next_in = memcpy(gzip->buffer, head, size);
	gzip->zlib.avail_in = (unsigned)size;
	if (inflateInit2(&gzip->zlib, GZIP_WINDOW_BITS) != Z_OK)
		fail_out_of_memory();
	return gzip;
}

void gzip_close(struct gzip *gzip)
{
	if (gzip)
		inflateEnd(&gzip->zlib);
	free(gzip);
}

static bool has_input(struct gzip *gzip)
{
	z_stream *zlib = &gzip->zlib;

	if (!zlib->avail_in) {
		zlib->next_in = (unsigned char *)gzip->buffer;
		zlib->avail_in =
			(unsigned)gzip->read(gzip->context, gzip->buffer, sizeof gzip->buffer);
	}
	return zlib->avail_in > 0;
}

size_t gzip_read(struct gzip *gzip, char *into, size_t size)
{
	z_stream *zlib = &gzip->zlib;

	zlib->next_out = (unsigned char *)into;
	zlib->avail_out = (unsigned)size;
	while (zlib->avail_out && !gzip->fault && (has_input(gzip) || gzip->within_member)) {
		/* Zeros may pad a file to whole blocks. */
		if (!gzip->within_member && !*zlib->next_in) {
			zlib->next_in++;
			zlib->avail_in--;
			continue;
		}

		int status = inflate(zlib, Z_NO_FLUSH);

		gzip->within_member = status != Z_STREAM_END;
		if (status == Z_MEM_ERROR)
			fail_out_of_memory();
		if (status == Z_STREAM_END) {
			inflateReset(zlib);
		} else if (status != Z_OK) {
			gzip->damaged = status != Z_BUF_ERROR;
			gzip->fault = gzip->damaged
					      ? "the gzip stream is damaged, here or further on"
					      : "the gzip stream is cut off; expected more data";
		}
	}
	return size - zlib->avail_out;
}

void gzip_look_for_damage(struct gzip *gzip)
{
	char bytes[16 << 10];

	for (size_t i = 0; i < DAMAGE_SEARCH_BYTES / sizeof bytes; i++)
		if (gzip_read(gzip, bytes, sizeof bytes) < sizeof bytes)
			break;
}
