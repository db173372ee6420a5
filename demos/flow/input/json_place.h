/* Where a value stands in JSON text, which jansson does not keep. The text must be valid JSON. */
#ifndef FLOW_JSON_PLACE_H
#define FLOW_JSON_PLACE_H

#include <jansson.h>

/* The line, from 1, of `value`, which lies within `root`, which was parsed from the text. */
size_t json_line_of(const char *text, size_t size, json_t *root, const json_t *value);

#endif
