#include "common/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/progress.h"
#include "common/textfile/gzip.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define UNPACK "; unpack it first, as only gzip is read directly"

enum {
	BLOCK_BYTES = 64 << 10,
	HEAD_BYTES = 512, /* hold the signature of any archive */
	LF_SEARCH_BYTES = 1 << 20
};

/* End the file with a fault, unless it has one. */
PRINTF_LIKE(2, 3) static void stop(struct textfile *file, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!*file->fault)
		vsnprintf(file->fault, sizeof file->fault, format, arguments);
	va_end(arguments);
	file->ended = true;
}

static size_t read_file(void *context, char *into, size_t size)
{
	struct textfile *file = context;
	size_t done = 0;

	while (done < size && (!done || file->options.unpack)) {
		ssize_t got = read(file->fd, into + done, size - done);

		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			stop(file, "cannot read: %s", strerror(errno));
		if (got <= 0)
			break;
		done += (size_t)got;
	}
	if (file->options.shows_progress)
		progress_advance(done);
	return done;
}

static size_t read_block(struct textfile *file, char *into, size_t size)
{
	size_t got = file->gzip ? gzip_read(file->gzip, into, size) : read_file(file, into, size);

	if (file->gzip && file->gzip->fault)
		stop(file, "%s", file->gzip->fault);
	file->ended |= file->options.unpack ? got < size : !got;
	return got;
}

/* Move what is not yet taken to the start of `to`, and return the room for `more` after it. */
static char *make_room(struct textfile *file, struct text_buffer *to, size_t more)
{
	size_t whole = span_length(file->unread), size = whole + file->unfinished;
	size_t offset = (size_t)(file->unread.begin - file->buffer.bytes);

	to->bytes = xgrow(to->bytes, &to->capacity, size + more + 1 + TEXTFILE_PADDING, 1);
	if (to->bytes != file->buffer.bytes + offset)
		memmove(to->bytes, file->buffer.bytes + offset, size);
	file->unread = (struct span){to->bytes, to->bytes + whole};
	return memset(to->bytes + size, 0, TEXTFILE_PADDING);
}

/* Rewrite whole lines to end in one LF, and return their new end. */
static char *rewrite_line_ends(char *at, const char *end, bool cr_ends_lines)
{
	char *out = at;

	for (const char *cr; (cr = memchr(at, '\r', (size_t)(end - at)));) {
		out = (char *)memmove(out, at, (size_t)(cr - at)) + (cr - at);
		for (at += cr - at; at < end && *at == '\r';)
			at++;
		for (; cr < at && (at == end || *at != '\n'); cr++)
			*out++ = cr_ends_lines ? '\n' : '\r';
	}
	return out == at ? at + (end - at)
			 : (char *)memmove(out, at, (size_t)(end - at)) + (end - at);
}

/* Just past the last line end at or after `from`, or NULL. */
static char *last_line_end(const struct textfile *file, char *from, char *end)
{
	char *last =
		memrchr(from, file->options.nul_ends_lines ? '\0' : '\n', (size_t)(end - from));

	if (!last && file->options.cr_ends_lines) {
		while (!file->ended && end > from && end[-1] == '\r')
			end--; /* an LF may follow */
		last = memrchr(from, '\r', (size_t)(end - from));
	}
	return last ? last + 1 : NULL;
}

/* Heed what text has to: the mark, a NUL, the kind of line end. Returns the end of what is good. */
static char *vet_text(struct textfile *file, char **fresh, char *end)
{
	struct textfile_options *options = &file->options;
	char *nul = memchr(*fresh, '\0', (size_t)(end - *fresh)), *line = (char *)file->unread.end;
	size_t mark = strlen(BYTE_ORDER_MARK), size = (size_t)(end - line);

	if (nul) {
		stop(file, "found a NUL byte; save the file as UTF-8 text");
		end = nul;
	}
	file->has_lf |= memchr(*fresh, '\n', (size_t)(end - *fresh)) != NULL;
	if (!file->past_mark && size >= mark && memcmp(line, BYTE_ORDER_MARK, mark) == 0)
		file->unread.begin = file->unread.end = *fresh = line += mark;
	file->past_mark |= size >= mark || file->has_lf;
	if (!file->has_lf && !options->cr_ends_lines &&
	    (file->ended || size > LF_SEARCH_BYTES || size > options->max_line_bytes)) {
		options->cr_ends_lines = true;
		*fresh = line;
	}
	return end;
}

/* Add the lines to `unread` that the bytes just read complete. */
static void take_in(struct textfile *file, char *fresh, size_t got)
{
	const struct textfile_options *options = &file->options;
	char terminator = options->nul_ends_lines ? '\0' : '\n';
	char *end = terminator ? vet_text(file, &fresh, fresh + got) : fresh + got;
	char *line = (char *)file->unread.end;

	if (file->ended && !*file->fault && end > line && end[-1] != terminator)
		*end++ = terminator;

	char *whole = last_line_end(file, fresh, end);
	char *first_end = whole ? memchr(fresh, whole[-1], (size_t)(whole - fresh)) : end;

	if ((size_t)(first_end - line) > options->max_line_bytes) {
		whole = options->cuts_long_lines ? end : NULL;
		if (!whole)
			stop(file, "the line is too long; expected at most %zu bytes",
			     options->max_line_bytes);
	}
	file->unfinished = (size_t)(end - (whole ? whole : line));
	if (whole) {
		line = terminator ? rewrite_line_ends(line, whole, options->cr_ends_lines) : whole;
		file->unread.end = memmove(line, whole, file->unfinished);
	}
	memset(line + file->unfinished, 0, TEXTFILE_PADDING);
}

bool textfile_fill(struct textfile *file)
{
	if (file->ended)
		return false;

	char *fresh = make_room(file, &file->buffer, file->options.block_bytes);

	take_in(file, fresh, read_block(file, fresh, file->options.block_bytes));
	return true;
}

/* Read the first bytes. Returns what kind of archive they start, if it cannot be read, or NULL. */
static const char *start_unpacking(struct textfile *file)
{
	static const struct {
		size_t offset, size;
		const char *bytes, *name;
	} archives[] = {
		{0, 6, "\3757zXZ", "compressed with xz" UNPACK},
		{4, 6, "1AY&SY", "compressed with bzip2" UNPACK},
		{0, 4, "\x28\xb5\x2f\xfd", "compressed with zstd" UNPACK},
		{0, 4, "7z\xbc\xaf", "a 7z archive" UNPACK},
		{0, 4, "PK\3\4",
		 "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
		{257, 6, "ustar", "a tar archive" UNPACK},
		{257, 8, "ustar  ", "a tar archive" UNPACK},
	};
	char *head = make_room(file, &file->buffer, HEAD_BYTES);
	size_t size = read_block(file, head, HEAD_BYTES);

	if (size >= 2 && memcmp(head, "\x1f\x8b", 2) == 0) {
		file->gzip = gzip_open(head, size, read_file, file);
		file->ended = false;
		size = read_block(file, head, HEAD_BYTES);
	}
	for (size_t i = 0; i < COUNT_OF(archives); i++)
		if (size >= archives[i].offset + archives[i].size &&
		    memcmp(head + archives[i].offset, archives[i].bytes, archives[i].size) == 0)
			return archives[i].name;
	take_in(file, head, size);
	return NULL;
}

const char *textfile_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool textfile_open(struct textfile *file, const char *path, struct textfile_options options,
		   struct problem *problem)
{
	int fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	if (fd < 0)
		return problem_at(problem, path, 0, "cannot read: %s", strerror(errno));
	options.block_bytes = options.block_bytes ? options.block_bytes : BLOCK_BYTES;
	if (!options.max_line_bytes)
		options.max_line_bytes = TEXTFILE_MAX_LINE_BYTES;
	*file = (struct textfile){.name = textfile_name(path), .fd = fd, .options = options};
	file->unread.begin = file->unread.end = file->buffer.bytes = xcalloc(TEXTFILE_PADDING, 1);
	if (options.shows_progress)
		progress_begin("loading", fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0);

	const char *archive = options.unpack ? start_unpacking(file) : NULL;

	if (archive)
		textfile_close(file);
	return !archive || problem_at(problem, textfile_name(path), 0, "this is %s", archive);
}

void textfile_close(struct textfile *file)
{
	if (file->options.shows_progress)
		progress_end();
	if (file->fd != STDIN_FILENO)
		close(file->fd);
	gzip_close(file->gzip);
	free(file->buffer.bytes);
}

struct span textfile_ahead(struct textfile *file, size_t bytes)
{
	while (span_length(file->unread) < bytes && textfile_fill(file))
		continue;
	return file->unread;
}

bool textfile_await(struct textfile *file)
{
	return span_length(textfile_ahead(file, 1));
}

bool textfile_peek(struct textfile *file, size_t *offset, struct span *line)
{
	if (span_length(textfile_ahead(file, *offset + 1)) == *offset)
		return false;
	line->begin = file->unread.begin + *offset;
	line->end = rawmemchr(line->begin, file->options.nul_ends_lines ? '\0' : '\n');
	*offset += span_length(*line) + 1;
	return true;
}

bool textfile_line(struct textfile *file, struct span *line)
{
	size_t offset = 0;

	if (!textfile_peek(file, &offset, line))
		return false;
	file->unread.begin += offset;
	file->line++;
	return true;
}

struct span textfile_trade(struct textfile *file, struct text_buffer *buffer)
{
	struct span taken = file->unread;
	struct text_buffer full = file->buffer;

	/* What was read ahead goes out in copies, so that no share is much larger than the others.
	 */
	if (span_length(taken) > 2 * file->options.block_bytes) {
		file->unread.begin =
			(char *)rawmemchr(taken.begin + file->options.block_bytes, '\n') + 1;

		size_t size = (size_t)(file->unread.begin - taken.begin);

		buffer->bytes = xgrow(buffer->bytes, &buffer->capacity, size + TEXTFILE_PADDING, 1);
		memset(mempcpy(buffer->bytes, taken.begin, size), 0, TEXTFILE_PADDING);
		return (struct span){buffer->bytes, buffer->bytes + size};
	}
	file->unread.begin = file->unread.end;
	make_room(file, buffer, 0);
	file->buffer = *buffer;
	*buffer = full;
	return taken;
}

bool textfile_check(struct textfile *file, bool sound, struct problem *problem)
{
	bool reached = *file->fault && !span_length(file->unread);

	if (file->gzip && (reached || !sound))
		gzip_look_for_damage(file->gzip);
	if (file->gzip && file->gzip->damaged)
		return problem_at(problem, file->name, file->line + 1, "%s", file->gzip->fault);
	return reached ? problem_at(problem, file->name, file->line + 1, "%s", file->fault) : sound;
}
