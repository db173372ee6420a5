#include "support/scratch.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "support/run.h"

static struct kept {
	struct kept *next;
	void *object;
	void (*release)(void *);
} * all_kept;

static char *scratch_folder;

void *keep_until_leaving(void *object, void (*release)(void *))
{
	struct kept *kept = xmalloc(1, sizeof *kept);

	*kept = (struct kept){all_kept, object, release};
	all_kept = kept;
	return object;
}

void scratch_enter(void)
{
	const char *parent = getenv("TMPDIR");

	scratch_folder = xasprintf("%s/wpool-test-XXXXXX", parent && *parent ? parent : "/tmp");
	cr_assert_not_null(mkdtemp(scratch_folder));
	cr_assert_eq(chdir(scratch_folder), 0);
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
	(void)file, (void)type, (void)place;
	remove(path);
	return 0;
}

void scratch_leave(void)
{
	while (all_kept) {
		struct kept *kept = all_kept;

		all_kept = kept->next;
		kept->release(kept->object);
		free(kept);
	}
	if (scratch_folder)
		nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	free(scratch_folder);
	scratch_folder = NULL;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "we");

	cr_assert_not_null(file, "cannot write %s", path);
	cr_assert_eq(fwrite(bytes, 1, size, file), size);
	cr_assert_eq(fclose(file), 0);
}

void write_file(const char *path, const char *text)
{
	write_bytes(path, text, strlen(text));
}

const char *read_and_close(int fd, size_t *size)
{
	struct stat file = {0};

	cr_assert_eq(fstat(fd, &file), 0);
	char *text = keep_until_leaving(xcalloc((size_t)file.st_size + 1, 1), free);

	cr_assert_eq(pread(fd, text, (size_t)file.st_size, 0), file.st_size);
	close(fd);
	if (size)
		*size = (size_t)file.st_size;
	return text;
}

const char *read_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	cr_assert_geq(fd, 0, "cannot read %s", path);
	return read_and_close(fd, NULL);
}

bool file_exists(const char *path)
{
	struct stat file;

	return lstat(path, &file) == 0;
}

size_t count_files(const char *folder)
{
	DIR *listing = opendir(folder);
	size_t count = 0;

	cr_assert_not_null(listing, "cannot list %s", folder);
	for (struct dirent *entry; listing && (entry = readdir(listing));)
		count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
	if (listing)
		closedir(listing);
	return count;
}
