/* The man page and the bash completion, made from a program's argp tables. For program.c. */
#ifndef COMMON_MANUAL_H
#define COMMON_MANUAL_H

#include <stdio.h>

#include "common/program.h"

void man_page_write(FILE *page, const struct program *program);
void completion_write(FILE *script, const struct program *program);

/* Call visit for each option that --help shows, those of children included. */
typedef void option_visitor(const struct argp_option *option, void *context);
void visit_options(const struct argp *argp, option_visitor *visit, void *context);

/* The command that runs when no other is named, or NULL. */
const struct command *unnamed_command(const struct program *program);

#endif
