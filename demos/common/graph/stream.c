#include "common/graph/stream.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "common/alloc.h"
#include "common/progress.h"

enum {
	BUFFER_BYTES = 64 << 10,
	DAMAGE_SEARCH_BYTES = 128 << 20,
	GZIP_WINDOW_BITS = 16 + MAX_WBITS /* as inflateInit2() asks for the gzip wrapper */
};

static size_t read_file(struct stream *stream, void *into, size_t size)
{
	size_t done = 0;

	while (done < size && !stream->at_end) {
		ssize_t got = read(stream->fd, (char *)into + done, size - done);

		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			snprintf(stream->fault, sizeof stream->fault, "cannot read: %s",
				 strerror(errno));
		stream->at_end = got <= 0;
		done += got > 0 ? (size_t)got : 0;
	}
	progress_advance(done);
	return done;
}

static bool fill_buffer(struct stream *stream)
{
	z_stream *zlib = stream->zlib;

	if (!zlib->avail_in) {
		zlib->next_in = stream->buffer;
		zlib->avail_in = (unsigned)read_file(stream, stream->buffer, BUFFER_BYTES);
	}
	return zlib->avail_in > 0;
}

static size_t read_plain(struct stream *stream, char *into, size_t size)
{
	z_stream *zlib = stream->zlib;
	size_t buffered = size < zlib->avail_in ? size : zlib->avail_in;

	memcpy(into, zlib->next_in, buffered);
	zlib->next_in += buffered;
	zlib->avail_in -= (unsigned)buffered;
	return buffered + read_file(stream, into + buffered, size - buffered);
}

static size_t read_gzipped(struct stream *stream, char *into, size_t size)
{
	z_stream *zlib = stream->zlib;

	zlib->next_out = (unsigned char *)into;
	zlib->avail_out = (unsigned)size;
	while (zlib->avail_out && !stream->fault[0] &&
	       (fill_buffer(stream) || stream->within_member)) {
		/* Zeros may pad a file to whole blocks. */
		if (!stream->within_member && !*zlib->next_in) {
			zlib->next_in++;
			zlib->avail_in--;
			continue;
		}

		int status = inflate(zlib, Z_NO_FLUSH);

		stream->within_member = status != Z_STREAM_END;
		if (status == Z_MEM_ERROR)
			fail_out_of_memory();
		if (status == Z_STREAM_END) {
			inflateReset(zlib);
		} else if (status != Z_OK && !stream->fault[0]) {
			stream->damaged = status != Z_BUF_ERROR;
			snprintf(stream->fault, sizeof stream->fault, "the gzip stream is %s",
				 stream->damaged ? "damaged, here or further on"
						 : "cut off; expected more data");
		}
	}
	return size - zlib->avail_out;
}

size_t stream_read(struct stream *stream, char *into, size_t size)
{
	size_t left = stream->head_size - stream->head_taken, taken = size < left ? size : left;

	memcpy(into, stream->head + stream->head_taken, taken);
	stream->head_taken += taken;
	return taken +
	       (stream->gzipped ? read_gzipped : read_plain)(stream, into + taken, size - taken);
}

void stream_open(struct stream *stream, int fd)
{
	char head[STREAM_HEAD_BYTES];
	struct stat status;

	*stream = (struct stream){.fd = fd,
				  .buffer = xmalloc(BUFFER_BYTES, 1),
				  .zlib = xcalloc(1, sizeof *stream->zlib)};
	progress_begin("loading", fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0);
	fill_buffer(stream);
	stream->gzipped = stream->zlib->avail_in >= 2 && memcmp(stream->buffer, "\x1f\x8b", 2) == 0;
	if (stream->gzipped && inflateInit2(stream->zlib, GZIP_WINDOW_BITS) != Z_OK)
		fail_out_of_memory();
	stream->head_size = stream_read(stream, head, sizeof head);
	memcpy(stream->head, head, stream->head_size);
}

void stream_close(struct stream *stream)
{
	progress_end();
	if (stream->gzipped)
		inflateEnd(stream->zlib);
	close(stream->fd);
	free(stream->zlib);
	free(stream->buffer);
}

void stream_look_for_damage(struct stream *stream)
{
	char bytes[16 << 10];

	for (size_t i = 0; stream->gzipped && i < DAMAGE_SEARCH_BYTES / sizeof bytes; i++)
		if (stream_read(stream, bytes, sizeof bytes) < sizeof bytes)
			break;
}
