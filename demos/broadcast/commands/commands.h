/* The commands, in the form that struct command takes. */
#ifndef BROADCAST_COMMANDS_H
#define BROADCAST_COMMANDS_H

#include <argp.h>

extern const struct argp plan_argp, study_argp, replay_argp;

int plan_command(int argc, char **argv);
int study_command(int argc, char **argv);
int replay_command(int argc, char **argv);

#endif
