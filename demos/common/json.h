/* JSON results. program_main() makes jansson fail the program when it runs out of memory. */
#ifndef COMMON_JSON_H
#define COMMON_JSON_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* A string from users' text; bytes that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *text);

/* An integer where the value is whole and exact, null if it is not finite, else a real. */
json_t *json_number(double value);

/* An integer or, past the 63 bits that jansson holds, a string of digits. */
json_t *json_unsigned(uint64_t value);

/* Write the value on one line, reals to 15 digits, and release it. NULL fails the program. */
void json_print(FILE *stream, json_t *value);

#endif
