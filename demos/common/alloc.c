#include "common/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_out_of_memory(void)
{
	fail("out of memory");
}

static void *checked(void *memory)
{
	if (!memory)
		fail_out_of_memory();
	return memory;
}

/* Never 0, for which the allocator may return NULL. */
static size_t bytes_for(size_t count, size_t size)
{
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		fail_out_of_memory();
	return bytes ? bytes : 1;
}

void *xmalloc(size_t count, size_t size)
{
	return checked(malloc(bytes_for(count, size)));
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(1, bytes_for(count, size)));
}

void *xrealloc(void *array, size_t count, size_t size)
{
	return checked(realloc(array, bytes_for(count, size)));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return checked(length < 0 ? NULL : text);
}

void *xgrow(void *array, size_t *capacity, size_t needed, size_t size)
{
	if (array && needed <= *capacity)
		return array;
	size_t doubled = *capacity < 8 ? 16 : bytes_for(*capacity, 2);

	*capacity = needed > doubled ? needed : doubled;
	return xrealloc(array, *capacity, size);
}
