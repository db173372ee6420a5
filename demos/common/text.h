/* Writing users' text so that it stays text. Any thread may call these. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Control characters and bytes that are not UTF-8 are written as \xNN. */
void put_terminal(FILE *stream, const char *text);

/* The same, followed by spaces up to `width` columns. */
void put_terminal_padded(FILE *stream, const char *text, size_t width);

/* How many columns put_terminal() fills: two for a wide character, none for an accent. */
size_t terminal_width(const char *text);

/* How many bytes of the text fit in *width columns. Sets *width to those that they fill. */
size_t terminal_prefix(const char *text, size_t *width);

/*
 * One CSV cell, quoted if need be. Text that a spreadsheet would run as a formula gets a leading
 * apostrophe; numbers such as -3 do not.
 */
void put_csv(FILE *stream, const char *text);

/* XML content or an attribute's value. What XML cannot hold becomes U+FFFD. */
void put_xml(FILE *stream, const char *text);

/* The bytes in the UTF-8 character that starts a string, or 0 if they are not one. */
size_t utf8_length(const char *text);

bool utf8_valid(const char *text);
#define NOT_UTF8 "'%.60s' is not UTF-8; save the file as UTF-8 text"

/* A copy, for the caller to free, with U+FFFD for each byte that is not UTF-8. */
char *utf8_repaired(const char *text);

#endif
