/* GraphML, through expat. Nested graphs are flattened, and nothing outside the file is read. */
#include <expat.h>
#include <stdlib.h>

#include "common/graph/names.h"
#include "common/graph/scan.h"

#define NAMESPACE_END '\n' /* expat puts it between an element's namespace and its name */

enum {
	MAX_NESTED_GRAPHS = 64,
	MAX_DEPTH = 1000, /* of any elements; expat keeps each open one in memory */
	MAX_VALUE_BYTES = 400
};

/* The text of an element, as far as it may be a number or a label. */
struct value {
	char text[MAX_VALUE_BYTES];
	size_t length;
	bool is_too_long;
};

enum direction {
	UNSAID,
	DIRECTED,
	UNDIRECTED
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

	char *label_key; /* the id of the nodes' attribute "label" or "name", or NULL */
	uint32_t node;   /* the latest */

	enum direction directions[MAX_NESTED_GRAPHS];
	size_t open_graphs;
	const char *weight_name, *default_weight; /* or NULL */
	struct value weight;
	bool is_edge;
	uint32_t ends[2];
};

static const char *attribute(const char **attributes, const char *name, const char *fallback)
{
	for (; *attributes; attributes += 2)
		if (strcmp(attributes[0], name) == 0)
			return attributes[1];
	return fallback;
}

static bool is_space(char c)
{
	return is_blank(c) || c == '\n' || c == '\r';
}

static const char *local_name(const char *name)
{
	return strrchr(name, NAMESPACE_END) ? strrchr(name, NAMESPACE_END) + 1 : name;
}

static bool start_key(struct graphml *graphml, const char **attributes)
{
	const char *id = attribute(attributes, "id", "");
	const char *name = attribute(attributes, "attr.name", id);
	uint32_t count = names_count(graphml->key_ids);

	if (word_is(attribute(attributes, "for", "all"), "node|all") &&
	    word_is(name, graphml->label_key ? "label" : "label|name")) {
		free(graphml->label_key);
		graphml->label_key = xstrdup(id);
	}
	if (!word_is(attribute(attributes, "for", "all"), "edge|all") ||
	    attribute(attributes, "yfiles.type", NULL))
		return true;
	if (graphml->has_graph)
		return reader_fail(graphml->reader,
				   "found a <key>; expected all before the <graph>");
	if (names_add_text(graphml->key_ids, id, strlen(id)) != count)
		return reader_fail(graphml->reader, "two keys have the id '%.40s'", id);
	graphml->keys =
		xgrow(graphml->keys, &graphml->key_capacity, count + 1, sizeof *graphml->keys);
	graphml->keys[count] =
		(struct key){.name = xstrdup(name),
			     .is_number = word_is(attribute(attributes, "attr.type", ""),
						  "int|integer|long|float|double")};
	return graphml->in_key = true;
}

/* OSMnx declares all as strings, and networkx gives one name a key for each type. */
static bool choose_keys(struct graphml *graphml)
{
	uint32_t count = names_count(graphml->key_ids);
	struct column *columns = xcalloc(count, sizeof *columns);

	for (uint32_t i = 0; i < count; i++)
		columns[i] = (struct column){graphml->keys[i].name,
					     .numbers = graphml->keys[i].is_number,
					     .words = !graphml->keys[i].is_number};
	graphml->reader->choice.line = graphml->reader->file.line;

	bool sound =
		choose_attribute(&graphml->reader->choice, columns, count, &graphml->weight_name);

	for (uint32_t i = 0; graphml->weight_name && i < count; i++) {
		struct key *key = &graphml->keys[i];

		key->is_weight = strcmp(key->name, graphml->weight_name) == 0;
		if (key->is_weight && key->fallback)
			graphml->default_weight = key->fallback;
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
	if (direction && !word_is(direction, "directed|undirected"))
		return reader_fail(reader,
				   "edgedefault is '%.40s'; expected directed or undirected",
				   direction);
	graphml->directions[graphml->open_graphs] =
		direction  ? (word_is(direction, "undirected") ? UNDIRECTED : DIRECTED)
		: is_first ? UNSAID
			   : graphml->directions[graphml->open_graphs - 1];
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
	if (directed && !word_is(directed, "true|1|false|0"))
		return reader_fail(graphml->reader, "directed is '%.40s'; expected true or false",
				   directed);

	const struct graph_options *options = graphml->reader->options;
	enum direction direction = graphml->directions[graphml->open_graphs - 1];

	if (!directed && !direction && !options->undirected && !options->links.directed)
		return reader_fail(graphml->reader,
				   "the graph has no edgedefault; add --directed if its "
				   "edges go one way, or --undirected if both");
	graphml->is_edge = directed ? word_is(directed, "false|0") : direction == UNDIRECTED;
	graphml->weight.length = 0;
	return graphml->in_edge = true;
}

static bool start_edge_data(struct graphml *graphml, const char **attributes)
{
	const char *id = attribute(attributes, "key", "");
	uint32_t key = names_find(graphml->key_ids, id, strlen(id));

	if (key == NO_VERTEX && value_likeness(id, MEASURE_WEIGHT) >= LIKELY)
		return reader_fail(graphml->reader,
				   "the key '%.40s' is not declared; expected a <key> "
				   "for edges before the <graph>",
				   id);
	graphml->in_value = key != NO_VERTEX && graphml->keys[key].is_weight;
	return true;
}

static bool start_element(struct graphml *graphml, const char *name, const char **attributes)
{
	if (graphml->depth == 1)
		return word_is(name, "graphml") ||
		       reader_fail(graphml->reader, "this XML is <%.40s>; expected <graphml>",
				   name);
	if (word_is(name, "key") && graphml->depth == 2)
		return start_key(graphml, attributes);
	if (word_is(name, "graph"))
		return start_graph(graphml, attributes);
	if (word_is(name, "node"))
		return read_vertex(graphml, attributes, "id", &graphml->node);
	if (word_is(name, "edge"))
		return start_edge(graphml, attributes);
	if (word_is(name, "hyperedge|locator"))
		return reader_fail(graphml->reader, "found a <%s>; expected only nodes and edges",
				   name);
	graphml->opaque_depth = graphml->depth;
	graphml->value.length = 0;
	graphml->value.is_too_long = false;
	graphml->in_value = graphml->in_key && word_is(name, "default");
	if (!word_is(name, "data"))
		return true;
	/* Three deep, it is the graph's own. */
	graphml->in_value = graphml->label_key && graphml->depth > 3 &&
			    names_count(graphml->reader->names) &&
			    strcmp(attribute(attributes, "key", ""), graphml->label_key) == 0;
	return !graphml->in_edge || start_edge_data(graphml, attributes);
}

/* An empty value counts as none. */
static void end_value(struct graphml *graphml)
{
	struct value *value = &graphml->value;

	graphml->in_value = false;
	while (value->length && is_space(value->text[value->length - 1]))
		value->length--;
	if (!value->length)
		return;
	if (value->is_too_long)
		value->text[value->length - 1] = '~'; /* so that it is no number */
	if (graphml->in_edge) {
		graphml->weight = *value;
	} else if (graphml->in_key) {
		struct key *key = &graphml->keys[names_count(graphml->key_ids) - 1];

		free(key->fallback);
		key->fallback = xstrndup(value->text, value->length);
	} else {
		reader_add_label(graphml->reader, graphml->node,
				 (struct span){value->text, value->text + value->length});
	}
}

static bool end_element(struct graphml *graphml, const char *name)
{
	struct span weight = {graphml->weight.text, graphml->weight.text + graphml->weight.length};

	if (graphml->opaque_depth) {
		graphml->opaque_depth = 0;
		if (graphml->in_value)
			end_value(graphml);
		return true;
	}
	graphml->open_graphs -= word_is(name, "graph");
	graphml->in_key = false;
	if (!word_is(name, "edge"))
		return true;
	graphml->in_edge = false;
	if (!graphml->weight_name)
		return reader_add_arc(graphml->reader, graphml->ends, NULL, graphml->is_edge);
	if (!span_length(weight) && graphml->default_weight)
		weight = span_of(graphml->default_weight);
	if (!graphml->reader->has_weights && !graphml->reader->choice.asked &&
	    is_timestamp(weight) && value_likeness(graphml->weight_name, MEASURE_WEIGHT) < CERTAIN)
		return reader_fail(
			graphml->reader,
			"'%.40s' looks like a timestamp; add --columns source,target,%.40s "
			"if it is the weight, or --columns source,target if not",
			graphml->weight_name, graphml->weight_name);
	return reader_add_written(graphml->reader, graphml->ends, weight, graphml->is_edge);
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
		graphml->reader->file.line = XML_GetCurrentLineNumber(graphml->parser);
	return !graphml->failed;
}

static void on_start(void *arg, const char *name, const char **attributes)
{
	struct graphml *graphml = arg;

	if (++graphml->depth > MAX_DEPTH && resume(graphml))
		stop_unless(graphml,
			    reader_fail(graphml->reader, "the elements are nested over %d deep",
					MAX_DEPTH));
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
			value->is_too_long |= !is_space(text[i]);
		else if (value->length || !is_space(text[i]))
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
	struct textfile *file = &reader->file;

	for (bool more = true; more; file->unread.begin = file->unread.end) {
		more = textfile_await(file);
		if (XML_Parse(graphml->parser, file->unread.begin, (int)span_length(file->unread),
			      !more) != XML_STATUS_OK)
			return resume(graphml) &&
			       reader_fail(reader, "bad XML: %s",
					   XML_ErrorString(XML_GetErrorCode(graphml->parser)));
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
	free(graphml.label_key);
	names_free(graphml.key_ids);
	XML_ParserFree(graphml.parser);
	return sound;
}
