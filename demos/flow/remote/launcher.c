#include "flow/remote/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "flow/system/files.h"
#include "flow/template/shell.h"

static const double TERM_SECONDS = 2, LOOK_SECONDS = 0.002;

static char *own_path(void)
{
	char *path = realpath("/proc/self/exe", NULL);

	return path ? path : xstrdup(program_invocation_name);
}

/* So that a launcher that stays on this file system, as srun does, finds an uninstalled agent. */
static char **environment_with_folder_of(const char *program)
{
	const char *path = getenv("PATH"), *slash = strrchr(program, '/');
	struct words variables = {0};

	words_add(&variables,
		  xasprintf("PATH=%s%s%.*s", path ? path : "/usr/bin:/bin", slash ? ":" : "",
			    slash ? (int)(slash - program) : 0, program));
	for (char **variable = environ; *variable; variable++)
		if (strncmp(*variable, "PATH=", strlen("PATH=")) != 0)
			words_add(&variables, xstrdup(*variable));
	return variables.list;
}

/*
 * ssh hands its words to a shell, and most other launchers do not, so no quoting suits both. A
 * path that needs quotes is therefore started by `sh`, which reads it from standard input. One that
 * begins with a quote or a variable has been written for a shell already.
 */
static bool is_started_by_script(const struct node *node)
{
	return node->launcher && node->agent && !is_plain_word(node->agent) &&
	       !strchr("'\"$", *node->agent);
}

/* The agent is sent nothing until it has answered, so the shell cannot read too far. */
static int send_script(int fd, const char *agent)
{
	size_t home = strncmp(agent, "~/", 2) == 0 ? 2 : 0;
	struct text text;

	fprintf(text_open(&text), "exec %.*s", (int)home, agent);
	put_word(text.stream, agent + home);
	fputs(" agent\n", text.stream);

	char *script = text_close(&text);
	int result = write_all(fd, script, strlen(script));

	free(script);
	return result;
}

static char **arguments_for(const struct node *node, char *program)
{
	size_t words = words_count(node->launcher), count = 0;
	char **arguments = xcalloc(words + 5, sizeof(char *));

	for (size_t i = 0; i < words; i++) {
		arguments[count++] = node->launcher[i];
		/* Else srun starts an agent for each task of its job, and buffers by line. */
		if (i == 0 && strcmp(basename(node->launcher[0]), "srun") == 0) {
			arguments[count++] = "-n1";
			arguments[count++] = "--unbuffered";
		}
	}
	if (is_started_by_script(node)) {
		arguments[count] = "sh";
		return arguments;
	}
	arguments[count] = !node->launcher ? program : node->agent ? node->agent : "wpool-flow";
	arguments[count + 1] = "agent";
	return arguments;
}

/* Only the terminal's own process group can ask for a password. */
static bool owns_terminal(void)
{
	int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
	bool owns = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();

	if (terminal >= 0)
		close(terminal);
	return owns;
}

static int spawn(struct launcher *launcher, const struct node *node, int input, int output)
{
	char *program = own_path();
	char **arguments = arguments_for(node, program),
	     **variables = environment_with_folder_of(program);
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t blocked;

	/* After Ctrl-Z or Ctrl-C, a launcher must still carry our word and the jobs' last output.
	 */
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGINT);
	sigaddset(&blocked, SIGTSTP);
	launcher->own_group = !node->launcher || !owns_terminal();
	if (posix_spawn_file_actions_init(&actions) || posix_spawnattr_init(&attributes) ||
	    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ||
	    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
	    posix_spawnattr_setsigmask(&attributes, &blocked) ||
	    posix_spawnattr_setflags(&attributes,
				     POSIX_SPAWN_SETSIGMASK |
					     (launcher->own_group ? POSIX_SPAWN_SETPGROUP : 0)))
		fail_out_of_memory();

	int error = posix_spawnp(&launcher->pid, arguments[0], &actions, &attributes, arguments,
				 node->launcher ? variables : environ);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	words_free(variables);
	free(arguments);
	free(program);
	return -error;
}

int launcher_start(struct launcher *launcher, const struct node *node)
{
	int input[2], output[2];

	if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
		fail("cannot make a pipe: %s", strerror(errno));
	*launcher = (struct launcher){.to_agent = input[1], .from_agent = output[0]};
	fcntl(launcher->to_agent, F_SETFL, O_NONBLOCK);
	fcntl(launcher->from_agent, F_SETFL, O_NONBLOCK);

	int result = is_started_by_script(node) ? send_script(input[1], node->agent) : 0;

	if (!result)
		result = spawn(launcher, node, input[0], output[1]);
	close(input[0]);
	close(output[1]);
	if (result)
		launcher->pid = 0;
	return result;
}

void launcher_hang_up(struct launcher *launcher)
{
	if (launcher->to_agent < 0)
		return;
	close(launcher->to_agent);
	close(launcher->from_agent);
	launcher->to_agent = launcher->from_agent = -1;
}

static bool exits_by(const struct launcher *launcher, double deadline)
{
	for (;;) {
		if (waitpid(launcher->pid, NULL, WNOHANG) != 0)
			return true;
		if (clock_seconds() >= deadline)
			return false;
		clock_sleep_until(clock_seconds() + LOOK_SECONDS);
	}
}

void launcher_signal(const struct launcher *launcher, int number)
{
	if (launcher->pid)
		kill(launcher->own_group ? -launcher->pid : launcher->pid, number);
}

void launcher_end(struct launcher *launcher, double deadline)
{
	if (launcher->pid && !exits_by(launcher, deadline)) {
		launcher_signal(launcher, SIGTERM);
		if (!exits_by(launcher, deadline + TERM_SECONDS)) {
			launcher_signal(launcher, SIGKILL);
			waitpid(launcher->pid, NULL, 0);
		}
	}
	launcher->pid = 0;
}
