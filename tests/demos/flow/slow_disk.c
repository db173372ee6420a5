/*
 * Preloaded: the call that $SLOW_CALL names makes the file "blocked", and waits for the file "go".
 * Each poll() adds a line to the file that $COUNT_POLLS names.
 */
#undef _FILE_OFFSET_BITS /* each function is defined under its own name */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC visibility push(default)

static void *after_wait(const char *call, const char *symbol)
{
	const char *slow = getenv("SLOW_CALL");

	if (slow && !strcmp(slow, call) && !strcmp(program_invocation_short_name, "wpool-flow")) {
		close(open("blocked", O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
		while (access("go", F_OK) != 0)
			usleep(10000);
	}
	return dlsym(RTLD_NEXT, symbol);
}

int fdatasync(int fildes)
{
	int (*real)(int);

	*(void **)&real = after_wait("fdatasync", "fdatasync");
	return real(fildes);
}

int rename(const char *old, const char *new)
{
	int (*real)(const char *, const char *);

	*(void **)&real = after_wait("rename", "rename");
	return real(old, new);
}

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset)
{
	ssize_t (*real)(int, void *, size_t, off64_t);

	*(void **)&real = after_wait("pread", "pread64");
	return real(fd, buf, nbytes, offset);
}

int poll(struct pollfd *fds, nfds_t nfds, int timeout)
{
	const char *path = getenv("COUNT_POLLS");
	int fd = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1;
	int (*real)(struct pollfd *, nfds_t, int);

	if (fd >= 0 && (write(fd, "\n", 1) != 1 || close(fd) != 0))
		abort();
	*(void **)&real = dlsym(RTLD_NEXT, "poll");
	return real(fds, nfds, timeout);
}
