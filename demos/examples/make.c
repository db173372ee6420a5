/*
 * A small make on futures: make [-k] [-j JOBS] [TARGET...]
 * Its Makefile has lines `target: prerequisites`, each followed by commands that begin with a tab.
 * With -k, all that does not depend on a failure is still made.
 */
#define _GNU_SOURCE 1 /* NOLINT(bugprone-reserved-identifier): it asks for `environ` */
#include <workpool/workpool.h>

#include <err.h>
#include <search.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct target {
	char *name, **commands; /* NULL if it has no rule; else they end with NULL */
	struct target **needs;
	size_t need_count;
	int64_t changed; /* nanoseconds; INT64_MAX if there is no such file */
	bool visited;
	wpool_future *made;
};

static void *allocate(size_t count, size_t size)
{
	void *block = calloc(count, size);
	if (!block)
		err(2, NULL);
	return block;
}

static struct target *find(char *name)
{
	ENTRY *entry = hsearch((ENTRY){name, NULL}, ENTER);
	if (!entry->data) {
		entry->data = allocate(1, sizeof(struct target));
		((struct target *)entry->data)->name = name;
	}
	return entry->data;
}

/* Returns the first target, if any. Names and commands point into the text. */
static struct target *parse(char *text)
{
	static char **commands; /* those of all rules, with a NULL before each rule's */
	struct target *first = NULL;
	char **next = commands = allocate(strlen(text) + 2, sizeof *commands), *rest;
	for (char *line = strtok(text, "\r\n"); line; line = strtok(NULL, "\r\n")) {
		if (strchr("#", line[strspn(line, " \t")]))
			continue;
		if (*line == '\t' && first && !strpbrk(line, "$\\")) {
			*next++ = line + 1;
			continue;
		}
		size_t length = strcspn(line, ": \t");
		char *colon = line + length + strspn(line + length, " \t");
		if (!length || *colon != ':' || strpbrk(line, "$\\%=;|#") || *line == '.')
			errx(2, "not a plain rule or command: %s", line);
		line[length] = '\0';
		struct target *target = find(line);
		if (target->commands)
			errx(2, "%s has two rules", line);
		target->commands = ++next;
		target->needs = allocate(strlen(++colon) + 1, sizeof(struct target *));
		for (char *name; (name = strtok_r(colon, " \t", &rest)); colon = NULL)
			target->needs[target->need_count++] = find(name);
		first = first ? first : target;
	}
	return first;
}

static int64_t time_of(const char *path)
{
	struct stat file;
	return stat(path, &file) ? INT64_MAX
				 : file.st_mtim.tv_sec * INT64_C(1000000000) + file.st_mtim.tv_nsec;
}

/* A worker blocks most signals. With system(), so would the command. */
static bool run(char *command)
{
	posix_spawnattr_t attributes;
	sigset_t none;
	pid_t child;
	int status = 1;
	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	dprintf(STDOUT_FILENO, "%s\n", command);
	char *words[] = {"sh", "-c", command, NULL};
	if (posix_spawn(&child, "/bin/sh", NULL, &attributes, words, environ) == 0)
		waitpid(child, &status, 0);
	posix_spawnattr_destroy(&attributes);
	return status == 0;
}

/* The only task. It starts once all of the target's prerequisites have been made. */
static int update(wpool_context *context, void *arg)
{
	(void)context;
	struct target *target = arg;
	int64_t before = time_of(target->name);
	bool stale = before == INT64_MAX;
	for (size_t i = 0; i < target->need_count; i++)
		stale |= target->needs[i]->changed > before;
	if (stale && !target->commands)
		return warnx("no rule to make %s", target->name), 1;
	for (char **command = target->commands; stale && *command; command++)
		if (!run(*command))
			return warnx("%s failed", target->name), 1;
	target->changed = time_of(target->name);
	return 0;
}

static int schedule(wpool_group *group, struct target *target)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): find() never returns NULL */
	if (target->visited)
		return target->made ? 0 : (warnx("%s depends on itself", target->name), -ELOOP);
	target->visited = true;
	wpool_future **after = allocate(target->need_count + 1, sizeof(wpool_future *));
	int error = 0;
	for (size_t i = 0; i < target->need_count && !error; i++) {
		error = schedule(group, target->needs[i]);
		after[i] = target->needs[i]->made;
	}
	if (!error)
		error = wpool_async(&target->made, group, update, target, after,
				    target->need_count);
	free(after);
	return error;
}

int main(int argc, char **argv)
{
	wpool_options jobs = WPOOL_OPTIONS_INIT;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	for (int flag; (flag = getopt(argc, argv, "kj:")) != -1;)
		if (flag == 'k')
			options.keep_going = true;
		else if (flag != 'j' || !(jobs.workers = (unsigned)strtoul(optarg, NULL, 10)))
			errx(2, "usage: make [-k] [-j JOBS] [TARGET...]");

	static char *text; /* this and the targets last until the program ends */
	size_t size = 0;
	FILE *file = fopen("Makefile", "r");
	if (!file || getdelim(&text, &size, '\0', file) < 0 || !feof(file) || fclose(file) ||
	    !hcreate(size + (size_t)argc))
		errx(2, "cannot read a Makefile of plain text");
	struct target *first = parse(text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3));
	if (!first)
		errx(2, "the Makefile has no rule");

	wpool *pool;
	wpool_group *group;
	if (wpool_create(&pool, &jobs) || wpool_group_create(&group, pool, &options))
		errx(2, "cannot start the workers");
	int error = optind == argc ? schedule(group, first) : 0;
	while (optind < argc && !error)
		error = schedule(group, find(argv[optind++]));
	int failed = wpool_group_wait(group);
	wpool_group_destroy(group);
	return wpool_destroy(pool) || failed || error ? 2 : 0;
}
