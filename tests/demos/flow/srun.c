/*
 * A stand-in for Slurm's srun in a job of two tasks. It starts one for each, unless given -n1. It
 * holds output back until a newline or, with --unbuffered, makes it a terminal with OPOST off.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static int open_terminal(int ends[2])
{
	struct termios modes;

	ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (ends[0] < 0 || grantpt(ends[0]) != 0 || unlockpt(ends[0]) != 0)
		return -1;
	ends[1] = open(ptsname(ends[0]), O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (ends[1] < 0 || tcgetattr(ends[1], &modes) != 0)
		return -1;
	modes.c_oflag &= ~(tcflag_t)OPOST;
	return tcsetattr(ends[1], TCSANOW, &modes);
}

int main(int argc, char **argv)
{
	bool unbuffered = false;
	int tasks = 2, first = 1, ends[2];
	char block[4096];

	for (; first < argc && argv[first][0] == '-'; first++) {
		unbuffered |= strcmp(argv[first], "--unbuffered") == 0;
		tasks = strcmp(argv[first], "-n1") == 0 ? 1 : tasks;
	}
	if (first == argc || (unbuffered ? open_terminal(ends) : pipe2(ends, O_CLOEXEC)) != 0)
		return 1;
	while (tasks--) {
		if (fork() == 0) {
			dup2(ends[1], STDOUT_FILENO);
			execvp(argv[first], argv + first);
			_exit(127);
		}
	}
	close(ends[1]);
	setvbuf(stdout, NULL, unbuffered ? _IONBF : _IOLBF, BUFSIZ);
	for (ssize_t size; (size = read(ends[0], block, sizeof(block))) > 0;)
		fwrite(block, 1, (size_t)size, stdout);
	return 0;
}
