/* The road networks of Transportation Networks for Research: <METADATA>, then a link to a line. */
#include <stdlib.h>

#include "common/graph/columns.h"
#include "common/graph/names.h"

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
	uint64_t links, first_through_node;
	bool declares_links;
	char *header; /* the last comment above the links, cut into names */
	size_t width; /* of the first link */
	int index[ROLE_COUNT];
};

static bool read_metadata_line(struct tntp *tntp, struct span line)
{
	struct reader *reader = tntp->reader;
	const char *bracket = memchr(line.begin, '>', span_length(line));

	if (!bracket)
		return reader_fail(reader, "found '%.*s'; expected '<NAME> VALUE'", SHOWN(line));

	struct span name = {line.begin + 1, bracket}, value = field_at(skip_blanks(bracket + 1));

	if (column_is_called(name, "NUMBER OF NODES"))
		return reader_declare_vertices(reader, value);
	if (column_is_called(name, "FIRST THRU NODE"))
		return reader_count(reader, value, "zones", GRAPH_MAX_VERTICES,
				    &tntp->first_through_node);
	if (!column_is_called(name, "NUMBER OF LINKS"))
		return true;
	tntp->declares_links = true;
	return reader_count(reader, value, "links", reader_arc_limit(reader), &tntp->links);
}

static bool read_metadata(struct tntp *tntp)
{
	struct reader *reader = tntp->reader;
	struct span line;

	while (reader_peek(reader, "", &line) && strchr("<~#%", *line.begin)) {
		reader_take(reader);
		if (*line.begin == '<' && !read_metadata_line(tntp, line))
			return false;
		if (*line.begin != '~')
			continue;
		free(tntp->header);
		tntp->header = xstrndup(line.begin + 1, span_length(line) - 1);
	}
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

/* Names may hold spaces only if there are tabs between them. Returns their count. */
static size_t cut_header(char *header, struct column *columns)
{
	const char *separators = strchr(header, '\t') ? "\t;" : " ;";
	size_t count = 0;

	for (char *name; count < MAX_COLUMNS && (name = strsep(&header, separators));) {
		name += strspn(name, " ");
		for (size_t length = strlen(name); length && name[length - 1] == ' ';)
			name[--length] = '\0';
		if (*name)
			columns[count++].name = name;
	}
	return count;
}

static int find_free_flow_time(const struct column *columns, size_t count)
{
	for (size_t i = 2; i < count; i++)
		if (span_starts_with(span_of(columns[i].name), "free")
			    ? strcasestr(columns[i].name, "time") != NULL
			    : span_starts_with(span_of(columns[i].name), "fft") ||
				      span_starts_with(span_of(columns[i].name), "ftime"))
			return (int)i;
	return -1;
}

static bool is_asked_for(const struct column_choice *choice, const char *name)
{
	for (int role = 0; role < ROLE_COUNT; role++)
		if (choice->names[role] && same_column_name(choice->names[role], name))
			return true;
	return false;
}

static bool choose_link_columns(struct tntp *tntp)
{
	struct reader *reader = tntp->reader;
	struct column columns[MAX_COLUMNS] = {0};
	size_t count = tntp->width;
	bool has_names = tntp->header && cut_header(tntp->header, columns) == count;
	int weight = has_names ? find_free_flow_time(columns, count) : STANDARD_WEIGHT;

	/* In the standard order, --columns may use the standard names too. */
	for (size_t i = 0; i < count; i++) {
		const char *standard = i < COUNT_OF(standard_names) ? standard_names[i] : "";

		if (!has_names ||
		    (weight == STANDARD_WEIGHT && is_asked_for(&reader->columns, standard)))
			columns[i].name = standard;
	}
	if (reader->columns.given)
		return choose_columns(reader, columns, count, tntp->index);
	if (weight < 0 && count > STANDARD_WEIGHT)
		reader_remark(reader,
			      "no column is called free_flow_time, so the weights are from "
			      "the fifth, '%.40s'; --columns picks another",
			      columns[STANDARD_WEIGHT].name);
	tntp->index[ROLE_TO] = 1;
	tntp->index[ROLE_WEIGHT] = weight < 0 ? STANDARD_WEIGHT : weight;
	note_used_columns(reader, columns, count, tntp->index);
	return (size_t)tntp->index[ROLE_WEIGHT] < count ||
	       reader_fail(reader,
			   "the link has %zu fields; expected the free-flow time as the "
			   "fifth, or --columns",
			   count);
}

/* Some networks keep the ids of their source, such as 75674 among 742 nodes. */
static void check_for_own_ids(struct reader *reader, struct span first_id)
{
	uint64_t id;

	if (reader->zones || !name_to_number(first_id.begin, span_length(first_id), &id) ||
	    id <= reader->vertices)
		return;
	reader->names = names_create();
	reader_remark(reader, "the ids go past <NUMBER OF NODES>, so they were taken as names");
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

static bool read_link(struct tntp *tntp, struct span line)
{
	struct reader *reader = tntp->reader;
	const char *semicolon = memchr(line.begin, ';', span_length(line));
	const int *index = tntp->index;
	struct span fields[MAX_COLUMNS];
	struct decimal weight;
	uint32_t tail = 0, head = 0;

	line.end = semicolon ? semicolon : line.end;

	size_t count = split_fields(line, fields, MAX_COLUMNS);

	count = count < MAX_COLUMNS ? count : MAX_COLUMNS;
	if (count < 2 || (reader->listed && count != tntp->width))
		return reader_fail(reader, "the link has %zu fields; expected %s", count,
				   reader->listed ? "as many as the first has"
						  : "two nodes and a time");
	if (fields[count - 1].end > line.end)
		fields[count - 1].end = line.end;
	if (reader->listed == tntp->links)
		return reader_fail(reader, "too many links; the header allows %zu",
				   (size_t)tntp->links);
	if (!reader->listed) {
		tntp->width = count;
		if (!choose_link_columns(tntp))
			return false;
		check_for_own_ids(reader, fields[index[ROLE_FROM]]);
	}
	return read_node(reader, fields[index[ROLE_FROM]], &tail) &&
	       read_node(reader, fields[index[ROLE_TO]], &head) &&
	       (index[ROLE_WEIGHT] < 0 ||
		reader_weight(reader, fields[index[ROLE_WEIGHT]], &weight)) &&
	       reader_add_arc(reader, tail, head, index[ROLE_WEIGHT] < 0 ? NULL : &weight, false);
}

bool read_tntp(struct reader *reader)
{
	struct tntp tntp = {.reader = reader};
	bool sound = read_metadata(&tntp);
	struct span line;

	while (sound && reader_peek(reader, "~#%", &line)) {
		reader_take(reader);
		sound = read_link(&tntp, line);
	}
	free(tntp.header);
	return sound && reader_check_arc_count(reader, tntp.links);
}
