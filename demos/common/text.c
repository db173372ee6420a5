#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>
#include <uniwidth.h>

#include "common/alloc.h"
#include "common/decimal.h"

#define REPLACEMENT "\xef\xbf\xbd"

size_t utf8_length(const char *text)
{
	int length = *text ? u8_strmblen((const uint8_t *)text) : 1;

	return length > 0 ? (size_t)length : 0;
}

bool utf8_valid(const char *text)
{
	return !u8_check((const uint8_t *)text, strlen(text));
}

char *utf8_repaired(const char *text)
{
	char *copy = xmalloc(strlen(text) + 1, strlen(REPLACEMENT)), *end = copy;

	while (*text) {
		size_t length = utf8_length(text);

		end = length ? mempcpy(end, text, length) : stpcpy(end, REPLACEMENT);
		text += length ? length : 1;
	}
	*end = '\0';
	return copy;
}

/* The length of the first character, or 0 if a terminal might act on it. */
static size_t printable_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;
	bool control = bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);

	return control ? 0 : utf8_length(text);
}

void put_terminal(FILE *stream, const char *text)
{
	while (*text) {
		const char *end = text;

		for (size_t length; (length = printable_length(end));)
			end += length;
		fwrite(text, 1, (size_t)(end - text), stream);
		if (*end)
			fprintf(stream, "\\x%02x", (unsigned char)*end++);
		text = end;
	}
}

size_t terminal_prefix(const char *text, size_t *width)
{
	const char *at = text;
	size_t used = 0;

	while (*at) {
		size_t length = printable_length(at);
		size_t columns = length ? (size_t)u8_width((const uint8_t *)at, length, "UTF-8")
					: strlen("\\xNN");

		if (columns > *width - used)
			break;
		used += columns;
		at += length ? length : 1;
	}
	*width = used;
	return (size_t)(at - text);
}

size_t terminal_width(const char *text)
{
	size_t width = SIZE_MAX;

	terminal_prefix(text, &width);
	return width;
}

void put_terminal_padded(FILE *stream, const char *text, size_t width)
{
	put_terminal(stream, text);
	for (size_t used = terminal_width(text); used < width; used++)
		fputc(' ', stream);
}

void put_csv(FILE *stream, const char *text)
{
	size_t length = strlen(text);
	struct decimal number;
	bool formula =
		length && strchr("=+-@\t\r", text[0]) && !decimal_parse(text, length, '.', &number);
	bool quoted = strpbrk(text, ",;\t\"\r\n") ||
		      (length && (text[0] == ' ' || text[length - 1] == ' '));

	if (quoted)
		fputc('"', stream);
	if (formula)
		fputc('\'', stream);
	for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
		fwrite(text, 1, (size_t)(quote - text), stream);
		fputs("\"\"", stream);
	}
	fputs(text, stream);
	if (quoted)
		fputc('"', stream);
}

static bool xml_can_hold(const char *text)
{
	if ((unsigned char)*text < 0x20)
		return *text == '\t' || *text == '\n' || *text == '\r';
	return strncmp(text, "\xef\xbf\xbe", 3) != 0 && strncmp(text, "\xef\xbf\xbf", 3) != 0;
}

void put_xml(FILE *stream, const char *text)
{
	static const char special[] = "&<>\"'";
	static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};

	while (*text) {
		size_t length = utf8_length(text);
		const char *found = strchr(special, *text);

		if (found)
			fputs(entities[found - special], stream);
		else if (length && xml_can_hold(text))
			fwrite(text, 1, length, stream);
		else
			fputs(REPLACEMENT, stream);
		text += length ? length : 1;
	}
}
