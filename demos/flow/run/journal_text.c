/* The journal's lines, written and read. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "common/alloc.h"
#include "flow/run/journal.h"

/* A record is a checksum and a tab, then these, with tabs between them. */
enum field {
	RESULT,
	SECONDS,
	NODE,
	NUMBER,
	ID,
	ITEM,
	COMMAND,
	SEQUENCE, /* may be absent */
	FIELDS
};

enum {
	CHECK_DIGITS = 8,
	BODY = CHECK_DIGITS + 1,
	ESCAPE_BYTES = 4 /* \xNN */
};

static const char hex_digits[] = "0123456789abcdef";

static char *put_escaped(char *at, const char *text)
{
	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
		if (*byte < 0x20 || *byte == 0x7f || *byte == '\\')
			at += sprintf(at, "\\x%02x", *byte);
		else
			*at++ = (char)*byte;
	}
	return at;
}

static void write_check(char check[BODY], const char *body, size_t length)
{
	snprintf(check, BODY, "%08lx", crc32_z(0, (const Bytef *)body, length) & 0xffffffff);
}

char *journal_format(const struct journal_record *record)
{
	const struct job_key *key = &record->key;
	char seconds[32], number[32], sequence[32];
	const char *fields[FIELDS] = {record->result, seconds,   record->node, number,
				      key->id,        key->item, key->command, sequence};
	size_t size = BODY + 1;

	snprintf(seconds, sizeof(seconds), "%.3f", record->seconds);
	snprintf(number, sizeof(number), "%zu", key->number);
	snprintf(sequence, sizeof(sequence), "%zu", record->sequence);
	for (int i = 0; i < FIELDS; i++)
		size += ESCAPE_BYTES * strlen(fields[i]) + 1;

	char *line = xmalloc(size, 1), *at = line + BODY;

	for (int i = 0; i < FIELDS; i++) {
		at = put_escaped(at, fields[i]);
		*at++ = i + 1 < FIELDS ? '\t' : '\n';
	}
	*at = '\0';
	write_check(line, line + BODY, (size_t)(at - line) - BODY - 1);
	line[CHECK_DIGITS] = '\t';
	return line;
}

static bool unescape(char *text)
{
	char *kept = text;

	for (const char *at = text; *at; kept++) {
		if (*at != '\\') {
			*kept = *at++;
			continue;
		}
		if (at[1] != 'x' || strspn(at + 2, hex_digits) < 2)
			return false;
		*kept = (char)((strchr(hex_digits, at[2]) - hex_digits) * 16 +
			       (strchr(hex_digits, at[3]) - hex_digits));
		if (!*kept)
			return false;
		at += ESCAPE_BYTES;
	}
	*kept = '\0';
	return true;
}

struct scan {
	struct journal_survey survey;
	journal_visitor *visit;
	void *context;
	bool has_records, has_other_version;
};

/* Fields after the known ones, and unknown results, are left for later releases. */
static bool read_record(struct scan *scan, char *line)
{
	size_t length = strlen(line);
	char check[BODY], *fields[FIELDS], *end;

	if (length < BODY || line[CHECK_DIGITS] != '\t')
		return false;
	write_check(check, line + BODY, length - BODY);
	if (memcmp(check, line, CHECK_DIGITS) != 0)
		return false;
	line += BODY;
	for (int i = 0; i < SEQUENCE; i++) {
		fields[i] = strsep(&line, "\t");
		if (!fields[i] || !unescape(fields[i]))
			return false;
	}

	struct journal_record record = {.result = fields[RESULT],
					.key = {fields[ID], fields[COMMAND], fields[ITEM],
						strtoul(fields[NUMBER], &end, 10)}};

	if (*end || !record.key.number)
		return false;
	record.sequence = line ? strtoul(line, &end, 10) : 0;
	if ((*end && *end != '\t') || record.sequence > SIZE_MAX / 4)
		record.sequence = 0;
	scan->visit(&record, scan->context);
	scan->has_records = true;
	return true;
}

static bool is_cut_header(const char *text)
{
	return strncmp(text, JOURNAL_HEADER, strlen(text)) == 0;
}

/* Returns false if the text is damaged. */
static bool read_text(struct scan *scan, char *text)
{
	size_t prefix = strlen(JOURNAL_HEADER_PREFIX);

	if (strcmp(text, JOURNAL_HEADER) == 0) {
		scan->survey.has_header = true;
		return true;
	}
	if (strncmp(text, JOURNAL_HEADER_PREFIX, prefix) == 0 && text[prefix] &&
	    !text[prefix + strspn(text + prefix, "0123456789")]) {
		scan->has_other_version = true;
		return true;
	}
	return read_record(scan, text);
}

/* A crash can leave zeros, which end a record as a newline does. */
static void read_line(struct scan *scan, char *line, size_t length)
{
	bool intact = !memchr(line, '\0', length);

	for (char *text = line, *next; text < line + length; text = next) {
		next = text + strlen(text) + 1;
		if (*text && !read_text(scan, text))
			intact = false;
	}
	scan->survey.damaged_lines += !intact;
}

/* Whether a file's only line is what a cut, or one run of zeros, leaves of a journal. */
static bool is_remnant(const char *line, size_t length)
{
	size_t at = strlen(line);

	while (at < length && !line[at])
		at++;
	return length && is_cut_header(line) && !memchr(line + at, '\0', length - at);
}

struct journal_survey journal_scan(FILE *stream, journal_visitor *visit, void *context)
{
	struct scan scan = {.survey.ends_in_newline = true, .visit = visit, .context = context};
	bool remnant = true;
	char *line = NULL;
	size_t capacity = 0;

	for (ssize_t got, lines = 0; (got = getline(&line, &capacity, stream)) > 0; lines++) {
		size_t length = (size_t)got;

		scan.survey.ends_in_newline = line[length - 1] == '\n';
		while (length && (line[length - 1] == '\n' || line[length - 1] == '\r'))
			line[--length] = '\0';
		remnant = !lines && is_remnant(line, length);
		read_line(&scan, line, length);
	}
	free(line);
	if (scan.has_other_version)
		scan.survey.kind = JOURNAL_OTHER_VERSION;
	else if (!remnant && !scan.has_records && !scan.survey.has_header)
		scan.survey.kind = JOURNAL_FOREIGN;
	return scan.survey;
}
