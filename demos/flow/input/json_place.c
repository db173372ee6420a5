/*
 * jansson keeps members in the order of the text. So the value that a walk of the tree meets n-th
 * is the n-th to begin in the text, if keys are counted as values in both.
 */
#include "flow/input/json_place.h"

#include <stdbool.h>
#include <string.h>

/* Count the values before `wanted`. Returns whether it was found. */
static bool count_before(json_t *value, const json_t *wanted, size_t *count)
{
	if (value == wanted)
		return true;
	++*count;
	for (size_t i = 0; i < json_array_size(value); i++)
		if (count_before(json_array_get(value, i), wanted, count))
			return true;
	for (void *member = json_object_iter(value); member;
	     member = json_object_iter_next(value, member)) {
		++*count;
		if (count_before(json_object_iter_value(member), wanted, count))
			return true;
	}
	return false;
}

static bool is_between_values(char byte)
{
	return strchr(" \t\r\n,:]}", byte) != NULL;
}

/* Step over a string, a number, a literal or an opening bracket. */
static const char *skip_token(const char *at, const char *end)
{
	if (*at == '[' || *at == '{')
		return at + 1;
	if (*at == '"') {
		for (at++; *at != '"'; at++)
			at += *at == '\\';
		return at + 1;
	}
	while (at < end && !is_between_values(*at))
		at++;
	return at;
}

size_t json_line_of(const char *text, size_t size, json_t *root, const json_t *value)
{
	size_t before = 0, line = 1;

	count_before(root, value, &before);
	for (const char *at = text, *end = text + size; at < end;) {
		if (is_between_values(*at))
			line += *at++ == '\n';
		else if (before-- == 0)
			break;
		else
			at = skip_token(at, end);
	}
	return line;
}
