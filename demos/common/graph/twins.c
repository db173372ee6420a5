/* Names that differ only as two people, or two programs, might write one name. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/decimal.h"
#include "common/graph/names.h"

enum {
	LONGEST_NAME = 200 /* that is compared */
};

/* U+00C0 to U+00FF without their accents; a space for those that have no plain letter. */
static const char plain_letters[] =
	"aaaaaa ceeeeiiii nooooo ouuuuy  aaaaaa ceeeeiiii nooooo ouuuuy y";

/* Drop letter case, accents, spaces and punctuation, but for what keeps two numbers apart. */
static void simplify_text(const unsigned char *at, char *plain)
{
	for (char *end = plain;; at++) {
		bool between_digits = end > plain && isdigit((unsigned char)end[-1]) && *at &&
				      isdigit(at[1 + strspn((const char *)at + 1, " -")]);

		if (at[0] == 0xc3 && plain_letters[at[1] & 63] != ' ')
			*end++ = plain_letters[*++at & 63];
		else if (at[0] == 0xcc || (at[0] == 0xc2 && at[1] == 0xa0))
			at++; /* a combining accent, or a no-break space */
		else if (!*at || !strchr(" \t_-.,\"", *at) || between_digits ||
			 (*at == '-' && isdigit(at[1]) &&
			  (end == plain || !isalpha((unsigned char)end[-1]))))
			*end++ = (char)tolower(*at);
		if (!*at)
			return;
	}
}

static void simplify(const char *name, char *plain)
{
	struct decimal number;

	if (decimal_parse(name, strlen(name), '.', &number) && number.exact &&
	    number.places <= DECIMAL_MAX_PLACES)
		memcpy(plain, decimal_format(number.digits, number.places).text,
		       sizeof(struct decimal_text));
	else
		simplify_text((const unsigned char *)name, plain);
}

bool names_find_twins(const struct vertex_names *names, uint32_t twins[2])
{
	struct vertex_names *seen = names_create(); /* the plain forms that are no vertex's name */
	uint32_t *first_with = NULL;
	size_t capacity = 0;

	twins[1] = NO_VERTEX;
	for (uint32_t vertex = 0; vertex < names_count(names) && twins[1] == NO_VERTEX; vertex++) {
		char plain[LONGEST_NAME + 1];
		struct vertex_text scratch;

		if (!name_is_text(names, vertex))
			continue;

		const char *name = names_text(names, vertex, &scratch);

		if (strlen(name) > LONGEST_NAME)
			continue;
		*plain = '\0';
		simplify(name, plain);
		if (!*plain || strcmp(name, plain) == 0)
			continue;

		uint32_t known = names_count(seen),
			 form = names_add_text(seen, plain, strlen(plain));

		first_with = xgrow(first_with, &capacity, known + 1, sizeof vertex);
		first_with[known] = vertex;
		twins[0] = vertex;
		twins[1] =
			form < known ? first_with[form] : names_find(names, plain, strlen(plain));
	}
	names_free(seen);
	free(first_with);
	return twins[1] != NO_VERTEX;
}
