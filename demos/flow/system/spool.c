#include "flow/system/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "flow/system/files.h"
#include "flow/system/guard.h"

struct spool spool_borrow(char *path)
{
	struct spool spool = {.path = path, .borrowed = true};
	struct stat status;

	if (stat(path, &status) != 0) {
		spool.error = errno;
	} else if (!S_ISREG(status.st_mode)) {
		spool.error = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
	} else {
		spool.stored = (uint64_t)status.st_size;
		spool.mode = status.st_mode & 0777;
	}
	return spool;
}

static void write_buffer(struct spool *spool)
{
	if (!spool->path)
		spool->path = guard_scratch_path();

	int flags = spool->stored ? O_APPEND : O_CREAT | O_TRUNC;
	int fd = open(spool->path, O_WRONLY | O_CLOEXEC | flags, spool->mode | 0600);

	spool->error = fd < 0 ? errno : -write_all(fd, spool->buffer, spool->buffered);
	if (fd >= 0 && close(fd) != 0 && !spool->error)
		spool->error = errno;
	if (spool->error)
		return;
	spool->stored += spool->buffered;
	spool->buffered = 0;
}

void spool_buffer(struct spool *spool, const void *bytes, size_t size)
{
	if (spool->error || !size)
		return;
	spool->buffer = xgrow(spool->buffer, &spool->capacity, spool->buffered + size, 1);
	memcpy(spool->buffer + spool->buffered, bytes, size);
	spool->buffered += size;
}

void spool_append(struct spool *spool, const void *bytes, size_t size)
{
	spool_buffer(spool, bytes, size);
	if (!spool->error && spool->buffered >= SPOOL_BLOCK)
		write_buffer(spool);
}

void spool_store(struct spool *spool)
{
	if (!spool->error)
		write_buffer(spool);
	if (spool->error)
		return;
	free(spool->buffer);
	spool->buffer = NULL;
	spool->capacity = 0;
}

static size_t read_file(struct spool *spool, uint64_t offset, void *bytes, size_t size)
{
	int fd = open(spool->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	ssize_t got = fd < 0 ? -1 : pread(fd, bytes, size, (off_t)offset);

	if (got <= 0)
		spool->error = got < 0 ? errno : EIO; /* it has shrunk */
	if (fd >= 0)
		close(fd);
	return got > 0 ? (size_t)got : 0;
}

size_t spool_read(struct spool *spool, uint64_t offset, void *bytes, size_t size)
{
	bool in_file = offset < spool->stored;
	uint64_t left = (in_file ? spool->stored : spool_size(spool)) - offset;

	if (size > left)
		size = (size_t)left;
	if (in_file)
		return read_file(spool, offset, bytes, size);
	if (size)
		memcpy(bytes, spool->buffer + (offset - spool->stored), size);
	return size;
}

struct spool spool_take(struct spool *spool)
{
	struct spool taken = *spool;

	*spool = (struct spool){0};
	return taken;
}

struct spool spool_take_lines(struct spool *spool)
{
	const char *newline =
		spool->buffered ? memrchr(spool->buffer, '\n', spool->buffered) : NULL;

	if (!newline || spool->error)
		return (struct spool){0};

	struct spool lines = spool_take(spool);
	size_t size = (size_t)(newline + 1 - lines.buffer);

	spool_buffer(spool, newline + 1, lines.buffered - size);
	lines.buffered = size;
	return lines;
}

void spool_free(struct spool *spool)
{
	if (spool->path && !spool->borrowed)
		unlink(spool->path);
	free(spool->path);
	free(spool->buffer);
	*spool = (struct spool){0};
}
