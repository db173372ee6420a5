#include "common/output.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"

enum {
	MAX_OPEN_OUTPUTS = 16,
	MAX_LINKS = 40,
	MAX_MISSING_FOLDERS = 100 /* which also ends a loop of links */
};

static struct output {
	FILE *stream; /* NULL: a free slot */
	char *path;   /* as the user gave it */
	char *target; /* the file to replace; NULL if the stream goes straight to its place */
	bool holds_svg;
	char draft[PATH_MAX];
	atomic_bool draft_exists; /* tells a signal handler that `draft` is whole */
} outputs[MAX_OPEN_OUTPUTS];

static pid_t drafts_owner;

static _Noreturn void fail_to_write(const char *path)
{
	fail_at(path, 0, "cannot write: %s", strerror(errno ? errno : EIO));
}

static void remove_drafts(void)
{
	if (getpid() != drafts_owner)
		return; /* a forked child */
	for (size_t i = 0; i < MAX_OPEN_OUTPUTS; i++)
		if (atomic_load(&outputs[i].draft_exists))
			unlink(outputs[i].draft);
}

static void remove_drafts_and_die(int signal_number)
{
	remove_drafts();
	raise(signal_number);
}

/* A signal that the program handles or ignores is left to it. */
static void arrange_cleanup(void)
{
	static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
	struct sigaction cleanup = {.sa_handler = remove_drafts_and_die, .sa_flags = SA_RESETHAND};
	struct sigaction present;

	if (drafts_owner == getpid())
		return;
	drafts_owner = getpid();
	atexit(remove_drafts);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (sigaction(signals[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
			sigaction(signals[i], &cleanup, NULL);
}

/* The length of the path's folder, with its slash. */
static int folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (int)(slash + 1 - path) : 0;
}

char *follow_links(const char *path)
{
	char *target = xstrdup(path), link[PATH_MAX];

	for (int hops = 0; hops < MAX_LINKS; hops++) {
		ssize_t length = readlink(target, link, sizeof link);

		if (length <= 0)
			break;
		char *next = xasprintf("%.*s%.*s", link[0] == '/' ? 0 : folder_length(target),
				       target, (int)length, link);

		free(target);
		target = next;
	}
	return target;
}

static bool is_same_file(const struct stat *file, const struct stat *other)
{
	return file->st_dev == other->st_dev && file->st_ino == other->st_ino;
}

static bool is_file_of(FILE *stream, const struct stat *file)
{
	struct stat other;

	return fstat(fileno(stream), &other) == 0 && is_same_file(file, &other);
}

/* Standard output or error, if path is another name for it, as /dev/stdout is. */
static FILE *standard_stream(const char *path)
{
	struct stat file;

	if (strcmp(path, "-") == 0)
		return stdout;
	if (stat(path, &file) != 0 || strcmp(path, "/dev/null") == 0)
		return NULL;
	return is_file_of(stdout, &file) ? stdout : is_file_of(stderr, &file) ? stderr : NULL;
}

static FILE *open_draft(struct output *output, const struct stat *old)
{
	static unsigned serial;
	int fd;

	output->target = follow_links(output->path);
	arrange_cleanup();
	do {
		snprintf(output->draft, sizeof output->draft, "%.*s.wpool-%ld-%u.tmp",
			 folder_length(output->target), output->target, (long)getpid(), serial++);
		fd = open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			  old ? 0600 : 0666);
	} while (fd < 0 && errno == EEXIST && strlen(output->draft) < sizeof output->draft - 1);
	if (fd < 0)
		return NULL;
	atomic_store(&output->draft_exists, true);
	if (old)
		fchmod(fd, old->st_mode & 0777); /* fails only where modes mean nothing */
	return fdopen(fd, "w");
}

static struct output *slot_of(const FILE *stream)
{
	for (size_t i = 0; i < MAX_OPEN_OUTPUTS; i++)
		if (outputs[i].stream == stream)
			return &outputs[i];
	fail("more than %d output files are open", MAX_OPEN_OUTPUTS);
}

FILE *output_open(const char *path)
{
	FILE *standard = standard_stream(path);
	struct stat old;

	if (standard)
		return standard;
	if (!*path)
		fail("the name of an output file is empty");
	bool exists = stat(path, &old) == 0;

	if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
		fail_to_write(path);
	struct output *output = slot_of(NULL);

	output->path = xstrdup(path);
	output->holds_svg = false;
	if (exists && !S_ISREG(old.st_mode))
		output->stream = fopen(path, "we");
	else
		output->stream = open_draft(output, exists ? &old : NULL);
	if (!output->stream)
		fail_to_write(path);
	return output->stream;
}

static void release(struct output *output)
{
	atomic_store(&output->draft_exists, false);
	free(output->path);
	free(output->target);
	output->stream = NULL;
	output->path = output->target = NULL;
}

void output_close(FILE *stream)
{
	bool written = fflush(stream) == 0 && !ferror(stream);

	if (stream == stdout || stream == stderr) {
		if (!written)
			fail_to_write(stream == stdout ? "standard output" : "standard error");
		return;
	}
	struct output *output = slot_of(stream);

	if (!written || fclose(stream) != 0 ||
	    (output->target && rename(output->draft, output->target) != 0))
		fail_to_write(output->path);
	release(output);
}

void output_check(const char *path)
{
	struct stat file;

	if (!path || standard_stream(path))
		return;
	if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))
		return; /* its reader would take the close for the end */
	struct output *output = slot_of(output_open(path));

	fclose(output->stream);
	if (output->target)
		unlink(output->draft);
	release(output);
}

/* Such as .png or .jp2, but not the end of "run.12" or "ring.of-eight". */
static bool has_other_extension(const char *path)
{
	const char *dot = strrchr(path + folder_length(path), '.');

	return dot && isalpha((unsigned char)dot[1]) && strlen(dot) <= strlen(".jpeg") &&
	       strcasecmp(dot, ".svg") != 0;
}

void output_holds_svg(FILE *stream)
{
	for (struct output *output = outputs; output < outputs + MAX_OPEN_OUTPUTS; output++) {
		if (output->stream != stream || output->holds_svg)
			continue;
		output->holds_svg = true;
		if (has_other_extension(output->path))
			notice("%s: pictures are SVG, whatever their name; end it in .svg, and for "
			       "PNG or PDF use a converter such as rsvg-convert",
			       output->path);
	}
}

bool output_is_stdout(const char *path)
{
	return path && standard_stream(path) == stdout;
}

void output_refuse_stdout(const char *option, const char *path, const char *other_option)
{
	if (output_is_stdout(path))
		fail("%s and %s would both write to standard output; give %s a file", option,
		     other_option, option);
}

void output_refuse_input(const char *option, const char *path, const char *input)
{
	struct stat file, source;

	if (!path || !input || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
		return;
	if (strcmp(input, "-") == 0 ? is_file_of(stdin, &file)
				    : stat(input, &source) == 0 && is_same_file(&file, &source))
		fail_at(path, 0, "%s would replace the input; give it another file", option);
}

static char *place_within(const char *path, int *steps)
{
	char *place = realpath(*path ? path : ".", NULL);
	size_t length = strlen(path);

	if (place || --*steps < 0)
		return place ? place : xstrdup(path);
	while (length > 1 && path[length - 1] == '/')
		length--;
	char *bare = xstrndup(path, length), *target = follow_links(bare);
	const char *name = target + folder_length(target);
	char *given = xstrndup(target, (size_t)(name - target));
	char *folder = place_within(given, steps);

	if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
		place = xstrndup(folder, strlen(name) == 2 && folder_length(folder)
						 ? (size_t)folder_length(folder) - 1
						 : SIZE_MAX);
	else
		place = xasprintf("%s/%s", folder[0] && folder[1] ? folder : "", name);
	free(folder);
	free(given);
	free(bare);
	free(target);
	return place;
}

char *place_of(const char *path)
{
	return place_within(path, &(int){MAX_MISSING_FOLDERS});
}

void output_refuse_same(const char *option, const char *path, const char *other_option,
			const char *other_path)
{
	if (!path || !other_path || strcmp(path, "/dev/null") == 0)
		return;
	if (output_is_stdout(other_path))
		output_refuse_stdout(option, path, other_option);
	char *place = place_of(path), *other_place = place_of(other_path);
	bool same = strcmp(place, other_place) == 0;

	free(place);
	free(other_place);
	if (same)
		fail_at(path, 0, "%s and %s name the same file; give each its own", option,
			other_option);
}
