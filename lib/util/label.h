#ifndef WP_UTIL_LABEL_H
#define WP_UTIL_LABEL_H

#include <string.h>

/* Copies UTF-8 text, cut to fit between two characters. */
static inline void wp_copy_label(char *label, size_t size, const char *text)
{
	size_t length = strnlen(text, size - 1);
	while (length > 0 && (text[length] & 0xc0) == 0x80)
		length--;
	memcpy(label, text, length);
	label[length] = '\0';
}

#endif
