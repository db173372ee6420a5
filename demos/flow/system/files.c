#include "flow/system/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/output.h"

bool path_is_contained(const char *path)
{
	if (!*path || *path == '/')
		return false;
	for (const char *part = path; *part; part += strspn(part, "/")) {
		size_t length = strcspn(part, "/");

		if (length == 2 && strncmp(part, "..", 2) == 0)
			return false;
		part += length;
	}
	return true;
}

int make_parents(const char *path)
{
	char *folder = xstrdup(path);
	int result = 0;

	for (char *slash = folder; !result && *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(folder, 0777) != 0 && errno != EEXIST)
			result = -errno;
		*slash = '/';
	}
	free(folder);
	return result;
}

static bool remove_at(int parent, const char *name)
{
	struct stat status;

	if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
		return errno == ENOENT;
	if (!S_ISDIR(status.st_mode))
		return unlinkat(parent, name, 0) == 0;
	if ((status.st_mode & S_IRWXU) != S_IRWXU)
		fchmodat(parent, name, S_IRWXU, 0); /* a job may leave read-only folders */

	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	DIR *folder = fd < 0 ? NULL : fdopendir(fd);

	if (!folder)
		return false;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			remove_at(fd, entry->d_name);
	closedir(folder);
	return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool remove_tree(const char *path)
{
	return remove_at(AT_FDCWD, path);
}

int write_all(int fd, const void *bytes, size_t size)
{
	for (const char *next = bytes; size;) {
		ssize_t written = write(fd, next, size);

		if (written < 0)
			return -errno;
		next += written;
		size -= (size_t)written;
	}
	return 0;
}

static int copy_into(int target, const char *from, void (*between)(void *arg), void *arg)
{
	int source = open(from, O_RDONLY | O_CLOEXEC), result = 0;
	struct stat status;
	char block[1 << 16];

	if (source < 0)
		return -errno;
	for (ssize_t size; !result && (size = read(source, block, sizeof(block))) != 0;) {
		result = size < 0 ? -errno : write_all(target, block, (size_t)size);
		if (between)
			between(arg);
	}
	if (fstat(target, &status) == 0 && S_ISREG(status.st_mode) && fstat(source, &status) == 0)
		fchmod(target, status.st_mode & 0777); /* fails only where modes mean nothing */
	close(source);
	return result;
}

int copy_file(const char *from, const char *to, void (*between)(void *arg), void *arg)
{
	int fd = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	int result = fd < 0 ? -errno : copy_into(fd, from, between, arg);

	return fd >= 0 && close(fd) != 0 && !result ? -errno : result;
}

int sync_parent(const char *path)
{
	char *real = realpath(path, NULL);
	int fd = real ? open(dirname(real), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	int result = fd < 0 || fsync(fd) != 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	free(real);
	/* Some folders cannot be read, and some file systems cannot sync one. */
	return result == -EACCES || result == -EINVAL ? 0 : result;
}

static int replace_file(const char *from, const char *to)
{
	if (rename(from, to) == 0)
		return 0;
	if (errno != EXDEV)
		return -errno;

	char *draft = xasprintf("%s.XXXXXX", to);
	int fd = mkostemp(draft, O_CLOEXEC),
	    result = fd < 0 ? -errno : copy_into(fd, from, NULL, NULL);

	if (fd >= 0 && close(fd) != 0 && !result)
		result = -errno;
	if (!result && rename(draft, to) != 0)
		result = -errno;
	if (fd >= 0)
		unlink(result ? draft : from);
	free(draft);
	return result;
}

int move_file(const char *from, const char *to, bool is_private)
{
	struct stat old, own;

	if (stat(to, &old) == 0 && stat(from, &own) == 0) {
		mode_t mode = old.st_mode & (is_private ? 0700 : 0777);

		if (!S_ISREG(old.st_mode))
			return copy_file(from, to, NULL, NULL);
		if (access(to, W_OK) != 0)
			return -errno;
		chmod(from,
		      own.st_mode & 0100 && !(mode & 0111) ? mode | (mode & 0444) >> 2 : mode);
	} else if (errno == ELOOP) {
		return -errno;
	}

	char *target = follow_links(to);
	int result = make_parents(target);

	if (!result)
		result = replace_file(from, target);
	free(target);
	return result;
}

int reserve_standard_files(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
			return -errno;
	return 0;
}
