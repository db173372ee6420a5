/*
 * Prints the CRC-32 of every file under a folder. Memory is bounded however many there are, since
 * the walk waits when the group is full. Ctrl-C stops it after whole lines, with status 130.
 */
#include <workpool/workpool.h>

#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static wpool_group *files;
static atomic_bool incomplete;

static void complain(const char *path)
{
	perror(path);
	incomplete = true;
}

static void print_line(unsigned long crc, const char *path)
{
	flockfile(stdout);
	printf("%08lx  ", crc);
	for (; *path; path++)
		printf((unsigned char)*path < ' ' || *path == '\\' ? "\\%03o" : "%c", *path);
	putchar('\n');
	funlockfile(stdout);
}

static int checksum(wpool_context *context, void *path)
{
	unsigned char block[65536];
	unsigned long crc = 0;
	FILE *file = fopen(path, "rb");
	while (file && !feof(file) && !ferror(file) && !wpool_cancelled(context))
		crc = crc32_z(crc, block, fread(block, 1, sizeof block, file));
	if (!file || ferror(file))
		complain(path);
	else if (feof(file))
		print_line(crc, path);
	if (file)
		fclose(file);
	free(path);
	return 0;
}

static void discard(wpool_task_fn *fn, void *path, void *unused)
{
	(void)fn, (void)unused;
	free(path);
}

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)place;
	if (kind == FTW_DNR || kind == FTW_NS)
		complain(path);
	if (kind != FTW_F || !S_ISREG(status->st_mode))
		return 0;
	char *copy = strdup(path);
	int error = copy ? wpool_submit(files, checksum, copy) : -ENOMEM;
	if (error)
		free(copy);
	errno = -error;
	return error;
}

/* A signal handler may not call the library, so a thread waits for the signal. */
static void *await_interrupt(void *signals)
{
	int number;
	sigwait(signals, &number);
	wpool_group_cancel(files);
	return NULL;
}

int main(int argc, char **argv)
{
	wpool *pool;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_queued = 256;
	options.on_discard = discard;
	pthread_t watcher;
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	if (wpool_create(&pool, NULL) || wpool_group_create(&files, pool, &options) ||
	    pthread_create(&watcher, NULL, await_interrupt, &signals))
		return 1;

	const char *folder = argc > 1 ? argv[1] : ".";
	int error = nftw(folder, visit, 32, FTW_PHYS);
	if (error && error != -ECANCELED)
		complain(folder);
	bool interrupted = wpool_group_wait(files) == -ECANCELED;

	pthread_kill(watcher, SIGINT);
	pthread_join(watcher, NULL);
	wpool_group_destroy(files);
	wpool_destroy(pool);
	if (fflush(stdout) != 0 || ferror(stdout))
		complain("standard output");
	return interrupted ? 130 : incomplete;
}
