/*
 * A file or a pipe as whole lines. This is the one place that knows of byte-order marks, line ends
 * and NULs: each line that it delivers ends in one LF, even the last, and holds no NUL.
 *
 * CRs just before an LF are dropped. A CR on its own ends a line only in a file that has no LF
 * within its first MiB, and is otherwise part of its line. The bytes need not be UTF-8.
 *
 * One thread at a time may use a file. Bad input never exits: the lines before a fault are
 * delivered, the file then seems to end, and textfile_check() tells why.
 */
#ifndef COMMON_TEXTFILE_H
#define COMMON_TEXTFILE_H

#include "common/error.h"
#include "common/span.h"

enum {
	TEXTFILE_MAX_LINE_BYTES = 16 << 20,
	TEXTFILE_PADDING = 8 /* NULs that follow all that has been read */
};

/* Zero selects each default. */
struct textfile_options {
	bool unpack;         /* inflate gzip and name other archives; reads wait for a full block */
	bool cr_ends_lines;  /* always, for a format in which no CR can be data */
	bool nul_ends_lines; /* as from find -print0: lines end in NUL, and no byte is changed */
	bool cuts_long_lines;  /* past the limit, `unread` gets part of a line, for a parser of XML
				*/
	bool shows_progress;   /* until the file is closed */
	size_t max_line_bytes; /* TEXTFILE_MAX_LINE_BYTES */
	size_t block_bytes;    /* read at a time */
};

struct text_buffer {
	char *bytes;
	size_t capacity;
};

struct textfile {
	const char *name;   /* for messages */
	int fd;             /* for poll() */
	size_t line;        /* how many lines have been taken */
	struct span unread; /* whole lines, not yet taken; what is read of the next one follows */
	bool ended;         /* nothing will be added to `unread` */
	struct textfile_options options;

	/* Private. */
	struct text_buffer buffer;
	size_t unfinished; /* bytes after `unread` */
	bool past_mark, has_lf;
	struct gzip *gzip;
	char fault[160];
};

/* What messages call a path: "-" is standard input. */
const char *textfile_name(const char *path);

/* The path must outlive the file. Returns false, with nothing to close, on a problem. */
bool textfile_open(struct textfile *file, const char *path, struct textfile_options options,
		   struct problem *problem);
void textfile_close(struct textfile *file);

/*
 * Read once, which may or may not add to `unread`, and may move it. Without `unpack` it does not
 * block if `fd` is ready. Returns false if the file had ended before.
 */
bool textfile_fill(struct textfile *file);

/* Read until `unread` is not empty. Returns false at the end. */
bool textfile_await(struct textfile *file);

/*
 * Take the next line, without its end. It is valid until more is read, and the call blocks only if
 * `unread` is empty. Returns false at the end.
 */
bool textfile_line(struct textfile *file, struct span *line);

/* The same without taking it: show the line at *offset in `unread`, and move *offset past it. */
bool textfile_peek(struct textfile *file, size_t *offset, struct span *line);

/* Read on until `unread` has that many bytes, or all that the file has left, and return it. */
struct span textfile_ahead(struct textfile *file, size_t bytes);

/*
 * Take about a block of `unread` by trading buffers, so that it stays valid while the file is read
 * on. The caller's buffer starts zeroed and is its to free. The caller also counts these lines.
 */
struct span textfile_trade(struct textfile *file, struct text_buffer *buffer);

/*
 * Call this when done, with whether all went well. A fault of the file that was reached replaces
 * the caller's problem, as it is the true cause. Returns whether there is no problem.
 */
bool textfile_check(struct textfile *file, bool sound, struct problem *problem);

#endif
