/* Files that are not read, named by their first bytes. */
#include "common/graph/scan.h"

#define UNPACK "; unpack it first, as only gzip is read directly"
#define CONVERT ", which is not read; save the graph as GraphML or as an edge list"

static const char *skip_spaces(const char *at)
{
	return at + strspn(at, " \t\r\n");
}

static const char *start_of_text(const struct stream *stream)
{
	return skip_spaces(stream->head + (strncmp(stream->head, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
}

/* What follows the word and any spaces, if the text starts with the word; else "". */
static const char *after(const char *text, const char *word)
{
	return strncmp(text, word, strlen(word)) == 0 ? skip_spaces(text + strlen(word)) : "";
}

static bool is_gml(const char *text)
{
	while (*text == '#' || *after(text, "Creator") || *after(text, "Version"))
		text = skip_spaces(text + strcspn(text, "\r\n"));
	return *after(text, "graph") == '[';
}

static bool is_dot(const char *text)
{
	text = *after(text, "strict") ? after(text, "strict") : text;
	text = *after(text, "digraph") ? after(text, "digraph") : after(text, "graph");
	return *text == '{' || *skip_spaces(text + strcspn(text, " \t\r\n{")) == '{';
}

static bool is_json(const char *text)
{
	return *after(text, "{") == '"' || *after(text, "[") == '{' || *after(text, "[") == '[';
}

const char *foreign_format(const struct stream *stream, enum graph_format asked)
{
	static const struct {
		size_t offset, size;
		const char *bytes, *name;
	} signatures[] = {
		{0, 6, "\3757zXZ", "compressed with xz" UNPACK},
		{4, 6, "1AY&SY", "compressed with bzip2" UNPACK},
		{0, 4, "\x28\xb5\x2f\xfd", "compressed with zstd" UNPACK},
		{0, 4, "7z\xbc\xaf", "a 7z archive" UNPACK},
		{0, 4, "PK\3\4",
		 "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
		{257, 6, "ustar", "a tar archive" UNPACK},
		{257, 8, "ustar  ", "a tar archive" UNPACK},
	};
	const char *text = start_of_text(stream);

	for (size_t i = 0; i < COUNT_OF(signatures); i++)
		if (memcmp(stream->head + signatures[i].offset, signatures[i].bytes,
			   signatures[i].size) == 0)
			return signatures[i].name;
	if (asked != GRAPH_DETECT)
		return NULL;
	return is_gml(text)    ? "GML" CONVERT
	       : is_dot(text)  ? "Graphviz's DOT" CONVERT
	       : is_json(text) ? "JSON" CONVERT
			       : NULL;
}

bool starts_as_xml(const struct stream *stream)
{
	const char *text = start_of_text(stream);

	return *after(text, "<?xml") || *after(text, "<!") || *after(text, "<graphml") ||
	       *after(text, "<gexf");
}
