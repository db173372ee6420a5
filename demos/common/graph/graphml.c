/* GraphML, through expat. Nested graphs are flattened, and nothing outside the file is read. */
#include <expat.h>
#include <stdlib.h>

#include "common/graph/columns.h"
#include "common/graph/names.h"

#define NAMESPACE_END '\n' /* expat puts it between an element's namespace and its name */

enum {
	MAX_NESTED_GRAPHS = 64,
	MAX_NUMBER_BYTES = 400,
	PARSED_AT_A_TIME = 1 << 30
};

/* The text of an element, as far as it may be a number. */
struct value {
	char text[MAX_NUMBER_BYTES];
	size_t length;
	bool is_too_long;
};

/* An attribute that edges may have. */
struct key {
	char *name, *fallback; /* the text of its <default>, or NULL */
	bool is_number, is_weight;
};

struct graphml {
	struct reader *reader;
	XML_Parser parser;
	bool failed;
	size_t depth;
	size_t opaque_depth; /* of an open element whose content is no structure; or 0 */

	struct vertex_names *key_ids; /* they number the keys */
	struct key *keys;
	size_t key_capacity;
	bool in_key, in_edge, in_value, has_graph;
	struct value value;

	bool undirected[MAX_NESTED_GRAPHS];
	size_t open_graphs;
	bool has_default, has_weight, is_edge;
	struct decimal default_weight, weight;
	uint32_t ends[2];
};

static const char *attribute(const char **attributes, const char *name, const char *fallback)
{
	for (; *attributes; attributes += 2)
		if (strcmp(attributes[0], name) == 0)
			return attributes[1];
	return fallback;
}

static bool is(const char *text, const char *words)
{
	return column_is_called(span_of(text), words);
}

static const char *local_name(const char *name)
{
	return strrchr(name, NAMESPACE_END) ? strrchr(name, NAMESPACE_END) + 1 : name;
}

static bool start_key(struct graphml *graphml, const char **attributes)
{
	const char *id = attribute(attributes, "id", "");
	uint32_t count = names_count(graphml->key_ids);

	if (!is(attribute(attributes, "for", "all"), "edge|all") ||
	    attribute(attributes, "yfiles.type", NULL))
		return true;
	if (graphml->has_graph)
		return reader_fail(graphml->reader,
				   "found a <key>; expected all before the <graph>");
	if (names_add_text(graphml->key_ids, id, strlen(id)) != count)
		return reader_fail(graphml->reader, "two keys have the id '%.40s'", id);
	graphml->keys =
		xgrow(graphml->keys, &graphml->key_capacity, count + 1, sizeof *graphml->keys);
	graphml->keys[count] = (struct key){.name = xstrdup(attribute(attributes, "attr.name", id)),
					    .is_number = is(attribute(attributes, "attr.type", ""),
							    "int|integer|long|float|double")};
	return graphml->in_key = true;
}

/* OSMnx declares all as strings, and networkx gives one name a key for each type. */
static bool choose_keys(struct graphml *graphml)
{
	uint32_t count = names_count(graphml->key_ids);
	struct column *columns = xcalloc(count, sizeof *columns);
	const char *name;

	for (uint32_t i = 0; i < count; i++)
		columns[i] = (struct column){graphml->keys[i].name,
					     .numbers = graphml->keys[i].is_number};

	bool sound = choose_attribute(graphml->reader, columns, count, &name);

	for (uint32_t i = 0; sound && name && i < count; i++) {
		struct key *key = &graphml->keys[i];

		key->is_weight = strcmp(key->name, name) == 0;
		if (key->is_weight && key->fallback)
			sound = graphml->has_default = reader_weight(
				graphml->reader, span_of(key->fallback), &graphml->default_weight);
	}
	free(columns);
	return sound;
}

static bool start_graph(struct graphml *graphml, const char **attributes)
{
	struct reader *reader = graphml->reader;
	const char *direction = attribute(attributes, "edgedefault", NULL);
	bool is_first = !graphml->has_graph;

	if (!is_first && !graphml->open_graphs)
		return reader_fail(reader, "found a second <graph>; expected one in a file");
	if (graphml->open_graphs == MAX_NESTED_GRAPHS || graphml->in_edge)
		return reader_fail(reader, "expected graphs within nodes only, at most %d deep",
				   MAX_NESTED_GRAPHS);
	if (direction && !is(direction, "directed|undirected"))
		return reader_fail(reader,
				   "edgedefault is '%.40s'; expected directed or undirected",
				   direction);
	if (!direction && is_first && !reader->options->undirected && !reader->options->directed)
		reader_remark(reader, "the graph has no edgedefault, so it was taken as directed; "
				      "--undirected says otherwise");
	graphml->undirected[graphml->open_graphs] =
		direction ? is(direction, "undirected")
			  : !is_first && graphml->undirected[graphml->open_graphs - 1];
	graphml->open_graphs++;
	graphml->has_graph = true;
	return !is_first || choose_keys(graphml);
}

static bool read_vertex(struct graphml *graphml, const char **attributes, const char *name,
			uint32_t *vertex)
{
	const char *id = attribute(attributes, name, "");

	if (!graphml->open_graphs || graphml->in_edge)
		return reader_fail(graphml->reader,
				   "expected nodes and edges directly in a <graph>");
	if (!*id)
		return reader_fail(graphml->reader, "the element has no %s; expected a vertex",
				   name);
	return reader_vertex_name(graphml->reader, span_of(id), vertex);
}

static bool start_edge(struct graphml *graphml, const char **attributes)
{
	const char *directed = attribute(attributes, "directed", NULL);

	if (!read_vertex(graphml, attributes, "source", &graphml->ends[0]) ||
	    !read_vertex(graphml, attributes, "target", &graphml->ends[1]))
		return false;
	if (directed && !is(directed, "true|1|false|0"))
		return reader_fail(graphml->reader, "directed is '%.40s'; expected true or false",
				   directed);
	graphml->is_edge =
		directed ? is(directed, "false|0") : graphml->undirected[graphml->open_graphs - 1];
	graphml->has_weight = graphml->has_default;
	graphml->weight = graphml->default_weight;
	return graphml->in_edge = true;
}

static bool start_edge_data(struct graphml *graphml, const char **attributes)
{
	const char *id = attribute(attributes, "key", "");
	uint32_t key = names_find(graphml->key_ids, id, strlen(id));

	if (key == NO_VERTEX && weight_likeness(id) >= POSSIBLE)
		return reader_fail(graphml->reader,
				   "the key '%.40s' is not declared; expected a <key> "
				   "for edges before the <graph>",
				   id);
	graphml->in_value = key != NO_VERTEX && graphml->keys[key].is_weight;
	return true;
}

static bool start_element(struct graphml *graphml, const char *name, const char **attributes)
{
	uint32_t vertex;

	if (graphml->depth == 1)
		return is(name, "graphml") ||
		       reader_fail(graphml->reader, "this XML is <%.40s>; expected <graphml>",
				   name);
	if (is(name, "key") && graphml->depth == 2)
		return start_key(graphml, attributes);
	if (is(name, "graph"))
		return start_graph(graphml, attributes);
	if (is(name, "node"))
		return read_vertex(graphml, attributes, "id", &vertex);
	if (is(name, "edge"))
		return start_edge(graphml, attributes);
	if (is(name, "hyperedge|locator"))
		return reader_fail(graphml->reader, "found a <%s>; expected only nodes and edges",
				   name);
	graphml->opaque_depth = graphml->depth;
	graphml->value.length = 0;
	graphml->value.is_too_long = false;
	graphml->in_value = graphml->in_key && is(name, "default");
	return !graphml->in_edge || !is(name, "data") || start_edge_data(graphml, attributes);
}

/* An empty value counts as none. */
static bool end_value(struct graphml *graphml)
{
	struct span text = {graphml->value.text, graphml->value.text + graphml->value.length};

	graphml->in_value = false;
	while (text.end > text.begin && ends_field(text.end[-1]))
		text.end--;
	if (!span_length(text))
		return true;
	if (graphml->value.is_too_long)
		graphml->value.text[span_length(text) - 1] = '~'; /* so that it is no number */
	if (graphml->in_edge)
		return graphml->has_weight = reader_weight(graphml->reader, text, &graphml->weight);

	struct key *key = &graphml->keys[names_count(graphml->key_ids) - 1];

	free(key->fallback);
	key->fallback = xstrndup(text.begin, span_length(text));
	return true;
}

static bool end_element(struct graphml *graphml, const char *name)
{
	if (graphml->opaque_depth) {
		graphml->opaque_depth = 0;
		return !graphml->in_value || end_value(graphml);
	}
	graphml->open_graphs -= is(name, "graph");
	graphml->in_key = false;
	if (!is(name, "edge"))
		return true;
	graphml->in_edge = false;
	return reader_add_arc(graphml->reader, graphml->ends[0], graphml->ends[1],
			      graphml->has_weight ? &graphml->weight : NULL, graphml->is_edge);
}

static void stop_unless(struct graphml *graphml, bool sound)
{
	graphml->failed = !sound;
	if (!sound)
		XML_StopParser(graphml->parser, XML_FALSE);
}

/* expat may call a few more handlers after it has been stopped. */
static bool resume(struct graphml *graphml)
{
	if (!graphml->failed)
		graphml->reader->line = XML_GetCurrentLineNumber(graphml->parser);
	return !graphml->failed;
}

static void on_start(void *arg, const char *name, const char **attributes)
{
	struct graphml *graphml = arg;

	graphml->depth++;
	if (!graphml->opaque_depth && resume(graphml))
		stop_unless(graphml, start_element(graphml, local_name(name), attributes));
}

static void on_end(void *arg, const char *name)
{
	struct graphml *graphml = arg;

	if ((!graphml->opaque_depth || graphml->opaque_depth == graphml->depth) && resume(graphml))
		stop_unless(graphml, end_element(graphml, local_name(name)));
	graphml->depth--;
}

static void on_text(void *arg, const char *text, int length)
{
	struct graphml *graphml = arg;
	struct value *value = &graphml->value;

	for (int i = 0; graphml->in_value && i < length; i++) {
		if (value->length == sizeof value->text)
			value->is_too_long |= !ends_field(text[i]);
		else if (value->length || !ends_field(text[i]))
			value->text[value->length++] = text[i];
	}
}

static int on_external_entity(XML_Parser parser, const char *context, const char *base,
			      const char *system_id, const char *public_id)
{
	(void)parser, (void)context, (void)base, (void)system_id, (void)public_id;
	return XML_STATUS_ERROR;
}

/* One that an external DTD would have declared. */
static void on_skipped_entity(void *arg, const char *name, int is_parameter)
{
	struct graphml *graphml = arg;

	(void)is_parameter;
	if (resume(graphml))
		stop_unless(graphml, reader_fail(graphml->reader,
						 "the external entity '%.40s' is not read", name));
}

static bool parse(struct graphml *graphml)
{
	struct reader *reader = graphml->reader;

	for (bool more = true; more;) {
		more = reader_refill(reader);

		size_t size = span_length(reader->unread);

		size = size < PARSED_AT_A_TIME ? size : PARSED_AT_A_TIME;
		if (XML_Parse(graphml->parser, reader->unread.begin, (int)size, !more) !=
		    XML_STATUS_OK)
			return resume(graphml) &&
			       reader_fail(reader, "bad XML: %s",
					   XML_ErrorString(XML_GetErrorCode(graphml->parser)));
		reader->unread.begin += size;
	}
	return true;
}

bool read_graphml(struct reader *reader)
{
	struct graphml graphml = {.reader = reader,
				  .parser = XML_ParserCreateNS(NULL, NAMESPACE_END),
				  .key_ids = names_create()};

	if (!graphml.parser)
		fail_out_of_memory();
	XML_SetUserData(graphml.parser, &graphml);
	XML_SetElementHandler(graphml.parser, on_start, on_end);
	XML_SetCharacterDataHandler(graphml.parser, on_text);
	XML_SetExternalEntityRefHandler(graphml.parser, on_external_entity);
	XML_SetSkippedEntityHandler(graphml.parser, on_skipped_entity);
	reader->names = names_create();

	bool sound = parse(&graphml);

	for (uint32_t i = 0; i < names_count(graphml.key_ids); i++) {
		free(graphml.keys[i].name);
		free(graphml.keys[i].fallback);
	}
	free(graphml.keys);
	names_free(graphml.key_ids);
	XML_ParserFree(graphml.parser);
	return sound;
}
