#include "common/progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/text.h"

#define QUIET_SECONDS 1.0
#define REDRAW_SECONDS 0.1
#define ERASE_REST "\033[K"

/* The atomics only pace the drawing and publish nothing, so they are relaxed. */
static struct {
	pthread_mutex_t lock; /* guards `visible`, `line` and the drawing */
	bool visible;
	char line[256]; /* as last drawn */
	bool on_terminal;
	const char *label;
	uint64_t total;
	_Atomic uint64_t done;
	_Atomic double next_draw;
} progress = {.lock = PTHREAD_MUTEX_INITIALIZER};

void progress_begin(const char *label, uint64_t total)
{
	progress.on_terminal = isatty(STDERR_FILENO);
	progress.line[0] = '\0';
	progress.label = label;
	progress.total = total;
	atomic_store_explicit(&progress.done, 0, memory_order_relaxed);
	atomic_store_explicit(&progress.next_draw, clock_seconds() + QUIET_SECONDS,
			      memory_order_relaxed);
}

static bool claim_draw(void)
{
	double due = atomic_load_explicit(&progress.next_draw, memory_order_relaxed);
	double now = clock_seconds();

	return now >= due && atomic_compare_exchange_strong_explicit(
				     &progress.next_draw, &due, now + REDRAW_SECONDS,
				     memory_order_relaxed, memory_order_relaxed);
}

/* Over the old line: wiping that first would flicker. The caller holds the lock. */
static void put_line(void)
{
	fputc('\r', stderr);
	put_terminal(stderr, progress.line);
	fputs(ERASE_REST, stderr);
	fflush(stderr);
	progress.visible = true;
}

/* A line that wrapped could not be wiped, so it is cut to the terminal's width. */
static void draw(char *line)
{
	struct winsize window = {0};
	size_t columns = 79;

	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
		columns = window.ws_col - 1U;

	size_t end = terminal_prefix(line, &columns);

	line[end] = '\0';

	pthread_mutex_lock(&progress.lock);
	memcpy(progress.line, line, end + 1);
	put_line();
	pthread_mutex_unlock(&progress.lock);
}

void progress_advance(uint64_t steps)
{
	char line[256];

	if (!progress.on_terminal)
		return;
	uint64_t done =
		steps + atomic_fetch_add_explicit(&progress.done, steps, memory_order_relaxed);

	if (!claim_draw())
		return;
	if (progress.total)
		snprintf(line, sizeof line, "%s: %.0f%%", progress.label,
			 100.0 * (double)done / (double)progress.total);
	else
		snprintf(line, sizeof line, "%s: %" PRIu64, progress.label, done);
	draw(line);
}

void progress_show(const char *format, ...)
{
	char line[256];
	va_list arguments;

	if (!progress.on_terminal || !claim_draw())
		return;
	va_start(arguments, format);
	vsnprintf(line, sizeof line, format, arguments);
	va_end(arguments);
	draw(line);
}

void progress_clear(void)
{
	pthread_mutex_lock(&progress.lock);
	if (progress.visible) {
		fputs("\r" ERASE_REST, stderr);
		fflush(stderr);
	}
	progress.visible = false;
	pthread_mutex_unlock(&progress.lock);
}

void progress_restore(void)
{
	if (!progress.on_terminal)
		return;
	pthread_mutex_lock(&progress.lock);
	if (!progress.visible && *progress.line)
		put_line();
	pthread_mutex_unlock(&progress.lock);
}

void progress_end(void)
{
	progress_clear();
	progress.on_terminal = false;
}
