/* Which format a file has, by its extension or by its first lines. */
#include <fnmatch.h>

#include "common/graph/scan.h"

enum {
	HEAD_BYTES = 64 << 10,
	LINES_TO_JUDGE = 8 /* enough to get past a title */
};

enum graph_format graph_format_of_path(const char *path)
{
	static const char *const patterns[] = {
		[GRAPH_DIMACS] = "*.gr?(.gz)",
		[GRAPH_MTX] = "*.mtx?(.gz)",
		[GRAPH_METIS] = "*.@(graph|metis)?(.gz)",
		[GRAPH_EDGES] = "*.?(w)el?(.gz)",
		[GRAPH_CSV] = "*.[ct]sv?(.gz)",
	};

	for (size_t format = GRAPH_DIMACS; format < COUNT_OF(patterns); format++)
		if (fnmatch(patterns[format], path, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
			return (enum graph_format)format;
	return GRAPH_DETECT;
}

static const char *skip_spaces(const char *at)
{
	return at + strspn(at, " \t\r\n");
}

/* What follows the word and any spaces, if the text starts with the word; else "". */
static const char *after(const char *text, const char *word)
{
	return strncmp(text, word, strlen(word)) == 0 ? skip_spaces(text + strlen(word)) : "";
}

static const char *foreign_format(const char *text)
{
	const char *gml = text, *dot = *after(text, "strict") ? after(text, "strict") : text;

	while (*gml == '#' || *after(gml, "Creator") || *after(gml, "Version"))
		gml = skip_spaces(gml + strcspn(gml, "\r\n"));
	dot = *after(dot, "digraph") ? after(dot, "digraph") : after(dot, "graph");
	if (*after(gml, "graph") == '[')
		return "GML";
	if (*dot == '{' || *skip_spaces(dot + strcspn(dot, " \t\r\n{")) == '{')
		return "Graphviz's DOT";
	if (*after(text, "{") == '"' || *after(text, "[") == '{' || *after(text, "[") == '[')
		return "JSON";
	return NULL;
}

static bool is_dimacs(struct textfile *file)
{
	struct span line, fields[2];

	for (size_t offset = 0; offset < TABLE_SAMPLE_BYTES && textfile_peek(file, &offset, &line);)
		if (!strchr("c\n", *skip_blanks(line.begin)))
			return split_fields(line, fields, 2) == 4 && span_is(fields[0], "p") &&
			       span_is(fields[1], "sp|" DIMACS_EDGE_PROBLEMS);
	return false;
}

static enum graph_format format_of_lines(struct span text)
{
	struct span line;

	for (int judged = 0; judged < LINES_TO_JUDGE && span_next_line(&text, &line);) {
		line.begin = skip_blanks(line.begin);
		if (!judged && span_is(field_at(line.begin), MTX_MARKS))
			return GRAPH_MTX;
		if (strchr("#%\n", *line.begin))
			continue;
		if (span_is(field_at(line.begin), "*Vertices|" PAJEK_OBJECTS))
			return GRAPH_PAJEK;
		if (span_starts_with(line, "<NUMBER OF ") || span_starts_with(line, "<FIRST THRU "))
			return GRAPH_TNTP;
		if (!judged++ && looks_like_metis(line, text))
			return GRAPH_METIS;
	}
	return GRAPH_DETECT;
}

bool detect_format(struct reader *reader)
{
	/* These need no whole line, and may be all on one. */
	const char *text = skip_spaces(reader->file.unread.begin), *foreign = foreign_format(text);

	if (foreign)
		return reader_fail(reader,
				   "this is %s, which is not read; save the graph as GraphML or "
				   "as an edge list",
				   foreign);
	if (reader->format)
		return true;
	if (*after(text, "<?xml") || *after(text, "<!") || *after(text, "<graphml") ||
	    *after(text, "<gexf"))
		reader->format = GRAPH_GRAPHML;
	else if (is_dimacs(&reader->file))
		reader->format = GRAPH_DIMACS;
	else
		reader->format = format_of_lines(textfile_ahead(&reader->file, HEAD_BYTES));
	return true;
}
