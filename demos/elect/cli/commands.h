/* The two commands, as a struct command needs them. */
#ifndef ELECT_COMMANDS_H
#define ELECT_COMMANDS_H

#include <argp.h>

int elect_command(int argc, char **argv);

extern const struct argp sweep_argp;
int sweep_command(int argc, char **argv);

#endif
