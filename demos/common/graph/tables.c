/*
 * Edge lists, tables and matrices, through the reader of links. That reader takes one row at a
 * time, so the pool parses the plain rows of a list, and leaves the others in a piece to it.
 */
#include <stdio.h>
#include <stdlib.h>

#include "common/graph/body.h"
#include "common/graph/names.h"

/* Tells the second side of a bipartite graph from the first, as each is numbered from 1. */
#define RIGHT_SIDE "right:"

/* Until merge(), an end of an arc is a number, or this with a word's length and offset. */
#define WORD (UINT64_C(1) << 63)

enum {
	ARCS_AHEAD = 8, /* whose names are fetched, as most of a look-up is a cache miss */
	DECLARING_LINES = 100
};

/* What the pool needs to know of a list. It does not change while the rows are read. */
struct plain_rows {
	bool is_spaced;
	int index[ROLE_COUNT], width;
	bool has_points;    /* 1.234 is a decimal */
	const char *header; /* its name for the first end, which a repeated header has too */
	bool ends_cell[256], is_odd[256]; /* the second, as the first byte of a cell */
};

struct graph_table {
	struct reader *reader;
	struct links links;
	struct plain_rows plain;
	bool two_sided;
};

/* The end of a cell that needs no unquoting or trimming, or NULL. */
static ALWAYS_INLINE const char *plain_cell(const struct plain_rows *plain, const char *at)
{
	const char *end = at;

	while (!plain->ends_cell[*end & 0xff])
		end++;
	if (end == at)
		return plain->is_spaced ? NULL : end;

	bool is_negative = *at == '-' && at[1] >= '0' && at[1] <= '9';
	bool is_bare = !is_blank(end[-1]) && (end == at + 1 || (memcmp(at, "\u00a0", 2) != 0 &&
								memcmp(end - 2, "\u00a0", 2) != 0));

	return is_bare && (!plain->is_odd[*at & 0xff] || is_negative) ? end : NULL;
}

static ALWAYS_INLINE const char *scan_name(const struct plain_rows *plain, const char *start,
					   const char *at, uint64_t *key)
{
	const char *end = scan_digits(at, key);

	if (plain->ends_cell[*end & 0xff] && (*at != '0' ? end > at : end == at + 1))
		return end;
	end = plain_cell(plain, at);
	if (!end || end == at ||
	    (*at == *plain->header && span_is((struct span){at, end}, plain->header)))
		return NULL;
	*key = WORD | (uint64_t)(end - at) << 32 | (uint64_t)(at - start);
	return end;
}

static ALWAYS_INLINE const char *scan_value(const struct plain_rows *plain, const char *at,
					    struct listed_arc *arc)
{
	uint64_t digits;
	const char *end = scan_digits(at, &digits);

	arc->digits = (int64_t)digits;
	if (end > at && plain->ends_cell[*end & 0xff])
		return end;
	for (; !plain->ends_cell[*end & 0xff]; end++)
		if (*end == '.' && !plain->has_points)
			return NULL;
	return scan_decimal((struct span){at, end}, arc) ? end : NULL;
}

static ALWAYS_INLINE const char *scan_row(const void *format, struct piece *piece, const char *at)
{
	const struct plain_rows *plain = format;

	at = plain->is_spaced ? skip_blanks(at) : at;
	if (*at == '\n')
		return at;

	struct listed_arc *arc = piece_add(piece);

	for (int column = 0;; column++) {
		if (column == plain->index[ROLE_FROM])
			at = scan_name(plain, piece->text.begin, at, &arc->tail);
		else if (column == plain->index[ROLE_TO])
			at = scan_name(plain, piece->text.begin, at, &arc->head);
		else if (column == plain->index[ROLE_WEIGHT])
			at = scan_value(plain, at, arc);
		else
			at = plain_cell(plain, at);
		if (!at || *at == '\n')
			return column + 1 == plain->width ? at : NULL;
		at = plain->is_spaced ? skip_blanks(at + 1) : at + 1;
		if (column + 1 == plain->width)
			return *at == '\n' ? at : NULL;
	}
}

static void parse(const void *format, struct piece *piece)
{
	/* A copy, which the compiler knows that no arc overwrites. */
	const struct plain_rows plain = ((const struct graph_table *)format)->plain;

	scan_lines(&plain, piece, scan_row);
}

static inline uint32_t number_vertex(struct vertex_names *names, const struct piece *piece,
				     uint64_t key)
{
	return key & WORD ? names_add_text(names, piece->text.begin + (uint32_t)key,
					   (key - WORD) >> 32)
			  : names_add_number(names, key);
}

static inline void prefetch_vertex(const struct vertex_names *names, const struct piece *piece,
				   uint64_t key)
{
	if (key & WORD)
		names_prefetch_text(names, piece->text.begin + (uint32_t)key, (key - WORD) >> 32);
	else
		names_prefetch_number(names, key);
}

static bool number_ends(struct reader *reader, struct piece *piece)
{
	struct vertex_names *names = reader->names;
	size_t ahead = names_outgrow_cache(names) ? ARCS_AHEAD : piece->count;

	for (size_t i = 0; i < piece->count; i++) {
		struct listed_arc *arc = &piece->arcs[i];

		if (i + ahead < piece->count) {
			prefetch_vertex(names, piece, arc[ahead].tail);
			prefetch_vertex(names, piece, arc[ahead].head);
		}
		arc->tail = number_vertex(names, piece, arc->tail);
		arc->head = number_vertex(names, piece, arc->head);
		if (arc->tail == NO_VERTEX || arc->head == NO_VERTEX)
			return reader_check_name(reader, NO_VERTEX,
						 reader->file.line + arc->line + 1);
	}
	return !piece->count ||
	       reader_check_name(reader, names_count(names) - 1, reader->file.line + piece->lines);
}

static bool merge(struct reader *reader, void *format, struct piece *piece)
{
	struct links *links = &((struct graph_table *)format)->links;
	struct span rest = {piece->rest, piece->text.end}, line;
	bool sound = true;

	/* Lines within a quoted cell only seemed to be rows. */
	if (links->splitter.within_quotes) {
		rest = piece->text;
		piece->count = piece->lines = 0;
	}
	if (!number_ends(reader, piece))
		return false;
	links->rows += piece->count;
	reader->has_weights |= piece->count && links->choice.index[ROLE_WEIGHT] >= 0;
	reader->batch = piece;
	for (; sound && span_next_line(&rest, &line); piece->lines++)
		sound = links_feed(links, line, reader->file.line + piece->lines + 1);
	reader->batch = &reader->own_batch;
	return sound;
}

static bool read_plain_rows(struct graph_table *table)
{
	const struct links *links = &table->links;
	struct plain_rows *plain = &table->plain;
	bool is_spaced = links->dialect.delimiter == SPACES;

	*plain = (struct plain_rows){
		.is_spaced = is_spaced,
		.ends_cell = {['\n'] = true, ['\t'] = is_spaced},
		.width = (int)links->list.width,
		.has_points = dialect_has_mark(&links->dialect, '.'),
		.header = table_cell(&links->list.header, links->choice.index[ROLE_FROM]).text,
	};
	plain->ends_cell[links->dialect.delimiter & 0xff] = true;
	memcpy(plain->index, links->choice.index, sizeof plain->index);
	for (int byte = 1; byte < 128; byte++)
		plain->is_odd[byte] = strchr(is_spaced ? "\"`#%([{-=+" : "\"` \t", byte) ||
				      strchr(links->dialect.comments, byte);
	return read_body(table->reader,
			 &(struct body){.format = table, .parse = parse, .merge = merge}) &&
	       links_finish(&table->links);
}

static bool add_vertex(void *context, const char *name, enum role end, size_t line,
		       uint32_t *vertex)
{
	struct graph_table *table = context;
	char marked[80];

	if (table->two_sided && end == ROLE_TO) {
		if ((size_t)snprintf(marked, sizeof marked, RIGHT_SIDE "%s", name) >= sizeof marked)
			return problem_at(table->reader->problem, table->reader->file.name, line,
					  "found '%.40s...'; expected the id of a vertex", name);
		name = marked;
	}
	*vertex = names_add_text(table->reader->names, name, strlen(name));
	return reader_check_name(table->reader, *vertex, line);
}

static bool add_arc(void *context, const struct link *link)
{
	struct reader *reader = ((struct graph_table *)context)->reader;

	return link->gap
		       ? reader_add_gap(reader, link->ends, link->gap, link->line, link->both_ways)
		       : reader_add_arc(reader, link->ends, link->column < 0 ? NULL : &link->value,
					link->both_ways);
}

/* KONECT starts with "% sym|asym|bip WEIGHTS" and then, if at all, "% LINES ...". */
static bool read_konect(struct graph_table *table, const struct span *words)
{
	struct links_options *options = &table->links.options;

	table->two_sided = span_is(words[0], "bip");
	if (!span_is(words[0], "asym"))
		reader_declare_undirected(table->reader);
	options->form = FORM_LIST;
	if (options->columns)
		return true;
	/* In a positive network the third column counts parallel edges. */
	if (span_is(words[1], "unweighted|positive"))
		options->columns = "1,2";
	else if (span_is(words[1],
			 "posweighted|weighted|signed|multisigned|multiweighted|multiposweighted"))
		options->columns = "1,2,3";
	return !span_is(words[1], "dynamic") ||
	       reader_fail(
		       table->reader,
		       "this is a dynamic KONECT network, whose lines add and remove edges; save "
		       "those of one moment, or add --columns 1,2 for all that ever were");
}

/* SNAP has "# Undirected graph: FILE" and "# Nodes: 7 Edges: 9". It takes no line. */
static bool read_declarations(struct graph_table *table)
{
	struct span line;
	size_t offset = 0;
	bool follows_konect = false;

	for (int i = 0; i < DECLARING_LINES && textfile_peek(&table->reader->file, &offset, &line);
	     i++) {
		struct span words[4] = {span_of(""), span_of(""), span_of(""), span_of("")};

		if (!span_length(line = span_trimmed(line)))
			continue;
		if (!strchr("#%", *line.begin))
			break;

		size_t count = split_fields((struct span){line.begin + 1, line.end}, words, 4);
		bool is_konect =
			*line.begin == '%' && count <= 2 && span_is(words[0], "sym|asym|bip");

		if (is_konect && !read_konect(table, words))
			return false;
		if (span_is(words[0], "undirected") && span_starts_with(words[1], "graph"))
			reader_declare_undirected(table->reader);
		if (follows_konect && span_is_digits(words[0]))
			scan_digits(words[0].begin, &table->links.list.declared_rows);
		if (span_is(words[0], "Nodes:") && span_is(words[2], "Edges:") &&
		    span_is_digits(words[3]))
			scan_digits(words[3].begin, &table->links.list.declared_rows);
		follows_konect = is_konect;
	}
	return true;
}

static void remark_on_graph(const struct graph_table *table)
{
	struct reader *reader = table->reader;

	if (!table->links.is_matrix)
		names_remark_on_twins(reader->names, &reader->choice.remark);
	if (table->two_sided)
		remark_add(&reader->choice.remark,
			   "the graph has two sides, each numbered from 1, so "
			   "those of the second are called " RIGHT_SIDE "1 and so on");
	if (table->links.is_triangle && !reader->arcs.mirrored && !reader->options->links.directed)
		remark_add(&reader->choice.remark,
			   "only one half of the matrix is filled in, so each "
			   "arc goes one way; --undirected lets it go both");
}

static enum graph_format format_found(const struct reader *reader, const struct links *links)
{
	if (links->is_matrix)
		return GRAPH_MATRIX;
	if (links->list.has_dictionaries)
		return GRAPH_NETWORKX;
	if (reader->format)
		return reader->format;
	return links->dialect.delimiter == SPACES || links->dialect.delimiter == '\t' ? GRAPH_EDGES
										      : GRAPH_CSV;
}

bool read_table(struct reader *reader)
{
	enum graph_format asked = reader->options->format;
	struct graph_table table = {.reader = reader};
	struct links *links = &table.links;

	*links = (struct links){&reader->file, reader->options->links, .problem = reader->problem};
	links->client = (struct links_client){.context = &table, add_vertex, add_arc};
	links->options.form = asked == GRAPH_MATRIX ? FORM_MATRIX : asked ? FORM_LIST : FORM_DETECT;
	if (asked == GRAPH_EDGES && !links->options.delimiter)
		links->options.delimiter = SPACES;
	reader->names = names_create();

	bool sound =
		read_declarations(&table) && links_open(links) &&
		(links->is_plain && !table.two_sided ? read_plain_rows(&table) : links_read(links));

	reader->format = format_found(reader, links);
	reader->choice = links->choice;
	links->choice = (struct column_choice){0};
	if (sound)
		remark_on_graph(&table);
	if (sound && !links->has_names) {
		reader->vertices = names_count(reader->names);
		names_free(reader->names);
		reader->names = NULL;
	}
	links_close(links);
	return sound;
}
