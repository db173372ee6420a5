/* Options that the programs share, and strict readers for the values of options. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include <argp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These would be silent, as argp's second line of advice is turned off. Call fail(). */
#pragma GCC poison argp_error argp_failure argp_usage

/* Children for a command's argp. Set state->child_inputs[] at ARGP_KEY_INIT. */
extern const struct argp json_argp; /* --json; its input is a bool */
extern const struct argp seed_argp; /* --seed; its input is a uint64_t, which it presets to 1 */

/*
 * The value of an option, named as in "--workers". Anything but a plain decimal number from
 * least to most fails the program with a line that says what was expected.
 */
uint64_t option_unsigned(const char *option, const char *text, uint64_t least, uint64_t most);
double option_real(const char *option, const char *text, double least, double most);

/* The same for a list such as "4,6,9", which is never empty. The caller frees it. */
uint64_t *option_unsigned_list(const char *option, const char *text, uint64_t least, uint64_t most,
			       size_t *count);

/* An array of names, or of structs whose first member is a name, that ends with a NULL name. */
struct choices {
	const void *rows;
	size_t row_size;
};

/* An initializer; as an argument, write (struct choices)CHOICES(rows). */
/* clang-format off */
#define CHOICES(rows) {(rows), sizeof((rows)[0])}
/* clang-format on */

/* The name in a row; NULL in the last. */
const char *choice_name(struct choices choices, size_t row);

/* The row that text names. Otherwise fails the program with a line that lists the names. */
size_t option_choice(const char *option, const char *text, struct choices choices);

#endif
