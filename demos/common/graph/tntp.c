/* The road networks of Transportation Networks for Research: <METADATA>, then a link to a line. */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/graph/names.h"
#include "common/graph/scan.h"

enum {
	MAX_COLUMNS = 32,
	STANDARD_WEIGHT = 4
};

/* Files spell these in many ways, but mostly keep the order. */
static const char *const standard_names[] = {
	"init_node", "term_node", "capacity", "length", "free_flow_time",
	"b",         "power",     "speed",    "toll",   "link_type",
};

struct tntp {
	struct reader *reader;
	uint64_t links, found, first_through_node;
	bool declares_links;
	char *header; /* the last comment above the links, cut into the names of `columns` */
	struct column columns[MAX_COLUMNS];
	char standard_choice[32];
	size_t names, width; /* of the header, and of the first link */
};

static bool read_metadata_line(struct tntp *tntp, struct span line)
{
	struct reader *reader = tntp->reader;
	const char *bracket = memchr(line.begin, '>', span_length(line));

	if (!bracket)
		return reader_fail(reader, "found '%.*s'; expected '<NAME> VALUE'", SHOWN(line));

	struct span name = {line.begin + 1, bracket}, value = field_at(skip_blanks(bracket + 1));

	if (span_is(name, "NUMBER OF NODES"))
		return reader_declare_vertices(reader, value);
	if (span_is(name, "FIRST THRU NODE"))
		return reader_count(reader, value, "zones", GRAPH_MAX_VERTICES,
				    &tntp->first_through_node);
	if (!span_is(name, "NUMBER OF LINKS"))
		return true;
	tntp->declares_links = true;
	return reader_count(reader, value, "links", reader_arc_limit(reader), &tntp->links);
}

/* Names may hold spaces only if there are tabs between them. */
static void cut_header(struct tntp *tntp)
{
	char *header = tntp->header;
	const char *separators = header && strchr(header, '\t') ? "\t;" : " ;";

	for (char *name; tntp->names < MAX_COLUMNS && (name = strsep(&header, separators));) {
		struct span text = span_trimmed(span_of(name));

		name[text.end - name] = '\0';
		if (span_length(text))
			tntp->columns[tntp->names++].name = text.begin;
	}
}

/* *line is then that of the first link, or empty. */
static bool read_metadata(struct tntp *tntp, struct span *line)
{
	struct reader *reader = tntp->reader;
	bool more;

	while ((more = reader_line(reader, "#%", line)) && strchr("<~", *line->begin)) {
		if (*line->begin == '<' && !read_metadata_line(tntp, *line))
			return false;
		if (*line->begin != '~')
			continue;
		free(tntp->header);
		tntp->header = xstrndup(line->begin + 1, span_length(*line) - 1);
	}
	*line = more ? *line : span_of("");
	cut_header(tntp);
	if (!reader->vertices || !tntp->declares_links)
		return reader_fail(reader,
				   "expected <NUMBER OF NODES> and <NUMBER OF LINKS>; a table "
				   "of trips is no network");
	if (tntp->first_through_node > (uint64_t)reader->vertices + 1)
		return reader_fail(reader, "<FIRST THRU NODE> is past the last of the %u nodes",
				   reader->vertices);
	reader->zones = tntp->first_through_node ? (uint32_t)tntp->first_through_node - 1 : 0;
	return true;
}

/* Files spell it in many ways. */
static size_t find_free_flow_time(const struct column *columns, size_t count)
{
	for (size_t i = 2; i < count; i++)
		if (!fnmatch("@(free*time|fft|ftime)*", columns[i].name,
			     FNM_EXTMATCH | FNM_CASEFOLD))
			return i;
	return STANDARD_WEIGHT;
}

static bool choose_link_columns(struct tntp *tntp)
{
	struct column_choice *choice = &tntp->reader->choice;
	struct column *columns = tntp->columns;
	size_t count = tntp->width;
	size_t weight = find_free_flow_time(columns, tntp->names == count ? count : 0);

	/* In the standard order, --columns may use the standard names too. */
	for (size_t i = 0; i < count; i++) {
		const char *standard = i < COUNT_OF(standard_names) ? standard_names[i] : "";

		if (tntp->names != count ||
		    (weight == STANDARD_WEIGHT && choice->asked && strlen(standard) > 1 &&
		     strcasestr(choice->asked, standard)))
			columns[i].name = standard;
	}
	if (!choice->asked && count <= weight)
		return reader_fail(tntp->reader,
				   "the link has %zu fields; expected the free-flow time as the "
				   "fifth, or --columns",
				   count);
	snprintf(tntp->standard_choice, sizeof tntp->standard_choice, "1,2,%zu", weight + 1);
	choice->asked = choice->asked ? choice->asked : tntp->standard_choice;
	choice->line = tntp->reader->file.line;
	return choose_columns(choice, columns, count);
}

static bool read_node(struct reader *reader, struct span field, uint32_t *vertex)
{
	uint64_t id;

	if (!name_to_number(field.begin, span_length(field), &id) ||
	    (!reader->names && id - 1 >= reader->vertices))
		return reader_fail(reader, "found '%.*s'; expected a node from 1 to %u",
				   SHOWN(field), reader->vertices);
	*vertex = reader->names ? names_add_number(reader->names, id) : (uint32_t)id - 1;
	return *vertex < reader->vertices ||
	       reader_fail(reader, "too many nodes; the header declares %u", reader->vertices);
}

/* Tabs enclose empty cells in some files, and only align in others. The count tells which. */
static size_t split_link(struct span line, size_t expected, struct span *fields)
{
	size_t count = split_fields(line, fields, MAX_COLUMNS), cells = 0;
	struct span between_tabs[MAX_COLUMNS];

	count = count < MAX_COLUMNS ? count : MAX_COLUMNS;
	if (count && fields[count - 1].end > line.end)
		fields[count - 1].end = line.end;
	for (const char *at = line.begin; count < expected && at <= line.end && cells < expected;) {
		const char *tab = memchr(at, '\t', (size_t)(line.end - at));

		between_tabs[cells++] = span_trimmed((struct span){at, tab ? tab : line.end});
		at = (tab ? tab : line.end) + 1;
	}
	if (count >= expected || cells < expected)
		return count;
	memcpy(fields, between_tabs, cells * sizeof *fields);
	return cells;
}

static bool read_link(struct tntp *tntp, struct span line)
{
	struct reader *reader = tntp->reader;
	const char *semicolon = memchr(line.begin, ';', span_length(line));
	const int *index = reader->choice.index;
	struct span fields[MAX_COLUMNS];
	uint32_t ends[2];

	line.end = semicolon ? semicolon : line.end;

	size_t count = split_link(line, tntp->found ? tntp->width : tntp->names, fields);

	if (count < 2 || (tntp->found && count != tntp->width))
		return reader_fail(reader, "the link has %zu fields; expected %s", count,
				   tntp->found ? "as many as the first has"
					       : "two nodes and a time");
	if (tntp->found == tntp->links)
		return reader_fail(reader, "too many links; the header allows %" PRIu64,
				   tntp->links);
	if (!tntp->found++) {
		tntp->width = count;
		if (!choose_link_columns(tntp))
			return false;
		/* Some networks keep the ids of their source, such as 75674 among 742 nodes. */
		if (!reader->zones &&
		    strtoull(fields[index[ROLE_FROM]].begin, NULL, 10) > reader->vertices)
			reader->names = names_create();
	}
	if (!read_node(reader, fields[index[ROLE_FROM]], &ends[0]) ||
	    !read_node(reader, fields[index[ROLE_TO]], &ends[1]))
		return false;
	if (index[ROLE_WEIGHT] < 0)
		return reader_add_arc(reader, ends, NULL, false);
	/* A closed link has an infinite time, or none. */
	return (!span_length(fields[index[ROLE_WEIGHT]]) && !reader->options->has_default_weight) ||
	       reader_add_written(reader, ends, fields[index[ROLE_WEIGHT]], false);
}

bool read_tntp(struct reader *reader)
{
	struct tntp tntp = {.reader = reader};
	struct span line;
	bool sound = read_metadata(&tntp, &line) && (!span_length(line) || read_link(&tntp, line));

	while (sound && reader_line(reader, "~#%", &line))
		sound = read_link(&tntp, line);
	free(tntp.header);
	return sound && reader_check_arc_count(reader, tntp.found, tntp.links);
}
