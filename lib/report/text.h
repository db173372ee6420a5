/* What the files that write a report share. */
#ifndef WP_REPORT_TEXT_H
#define WP_REPORT_TEXT_H

#include "report/figures.h"

static inline double wp_milliseconds(uint64_t nanoseconds)
{
	return (double)nanoseconds / 1e6;
}

/* In quotes. A label is the user's text, and must not act on a terminal. */
static inline void wp_write_label(FILE *out, const char *label)
{
	fputc('"', out);
	for (const unsigned char *at = (const unsigned char *)label; *at; at++)
		fputc(*at < ' ' || *at == 0x7f ? '?' : *at, out);
	fputc('"', out);
}

/* Work, span and predictions, if there has been a trace. */
void wp_write_span(FILE *out, const struct wp_figures *figures);

#endif
