/* Names that differ only as two people, or two programs, might write one name. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>

#include "common/alloc.h"
#include "common/graph/names.h"

/* Without letter case, accents, spaces and punctuation, but for what keeps two numbers apart. */
static char *simplified(const char *name)
{
	size_t length = 0;

	while (name[length] && !(name[length] & 0x80))
		length++;

	char *plain = name[length] ? (char *)u8_casefold((const uint8_t *)name, strlen(name) + 1,
							 NULL, UNINORM_NFKD, NULL, &length)
				   : xstrdup(name);
	char *end = plain;

	if (!plain)
		fail_out_of_memory();
	for (const char *at = plain; *at; at++)
		if (*at == '\xcc')
			at++; /* a combining accent */
		else if (!strchr(" \t_-.,\"", *at) || isdigit(at[1] & 0xff))
			*end++ = (char)tolower(*at & 0xff);
	*end = '\0';
	return plain;
}

void names_remark_on_twins(const struct vertex_names *names, char **remark)
{
	struct vertex_names *forms = names_create(); /* the simplified names that no vertex has */
	uint32_t *first_with = NULL, twin = NO_VERTEX;
	struct vertex_text scratch[2];
	size_t capacity = 0;

	for (uint32_t vertex = 0; vertex < names_count(names) && twin == NO_VERTEX; vertex++) {
		if (!name_is_text(names, vertex))
			continue;

		const char *name = names_text(names, vertex, &scratch[0]);
		char *plain = simplified(name);

		if (*plain && strcmp(name, plain) != 0) {
			uint32_t known = names_count(forms),
				 form = names_add_text(forms, plain, strlen(plain));

			first_with = xgrow(first_with, &capacity, known + 1, sizeof vertex);
			first_with[known] = vertex;
			twin = form < known ? first_with[form]
					    : names_find(names, plain, strlen(plain));
		}
		if (twin != NO_VERTEX)
			remark_add(remark, "'%.60s' and '%.60s' are two names; is one misspelled?",
				   name, names_text(names, twin, &scratch[1]));
		free(plain);
	}
	names_free(forms);
	free(first_with);
}
