/*
 * Each window is cut into pieces at line ends. The pool parses them while one thread reads and
 * inflates the next window; they are merged in order; and the pool packs their arcs into blocks.
 */
#include "common/graph/body.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/graph/bulk.h"

struct window {
	struct reader *reader;
	const struct body *body;
	struct piece *pieces;
	size_t count, made, capacity;
	size_t first_block;
	struct span next;
};

static void cut_pieces(struct window *window, struct span text)
{
	for (window->count = 0; text.begin < text.end; window->count++) {
		const char *cut = cut_after(text, PIECE_BYTES);

		if (window->count == window->made) {
			window->pieces = xgrow(window->pieces, &window->capacity, window->made + 1,
					       sizeof *window->pieces);
			window->pieces[window->made++] = (struct piece){0};
		}
		window->pieces[window->count].text = (struct span){text.begin, cut};
		text.begin = cut;
	}
}

static void read_or_parse(void *arg, size_t index)
{
	struct window *window = arg;

	if (index == 0) {
		window->next = input_next(&window->reader->input);
		return;
	}

	/* A copy, so that threads do not count arcs in one cache line. */
	struct piece *shared = &window->pieces[index - 1];
	struct piece piece = {
		.text = shared->text, .arcs = shared->arcs, .capacity = shared->capacity};

	window->body->parse(window->body->format, &piece);
	*shared = piece;
}

static bool merge(struct reader *reader, const struct body *body, struct piece *piece)
{
	uint64_t most = body->declared ? body->most_arcs : reader_arc_limit(reader);

	if (body->merge && !body->merge(reader, body->format, piece))
		return false;
	if (piece->count > most - reader->listed) {
		reader->line += piece->arcs[most - reader->listed].line + 1;
		return reader_fail(reader, "too many arcs; %s %" PRIu64,
				   body->declared ? "the header allows" : "the limit is", most);
	}
	oddity_note(&reader->unweighted, piece->unweighted.count,
		    reader->line + piece->unweighted.first_line + 1);
	oddity_note(&reader->ragged, piece->ragged.count,
		    reader->line + piece->ragged.first_line + 1);
	reader->listed += piece->count;
	reader->line += piece->lines;
	if (!piece->fault[0])
		return true;
	reader->line++;
	return reader_fail(reader, "%s", piece->fault);
}

static void store(void *arg, size_t index)
{
	struct window *window = arg;
	struct piece *piece = &window->pieces[index];

	arc_list_store(&window->reader->arcs, window->first_block + index, piece->arcs,
		       piece->count);
}

static bool read_window(struct window *window)
{
	struct reader *reader = window->reader;

	cut_pieces(window, reader->unread);
	bulk_for(reader->options->pool, window->count + 1, read_or_parse, window);
	for (size_t i = 0; i < window->count; i++)
		if (!merge(reader, window->body, &window->pieces[i]))
			return false;
	window->first_block = arc_list_extend(&reader->arcs, window->count);
	bulk_for(reader->options->pool, window->count, store, window);
	reader->unread = window->next;
	return true;
}

bool read_body(struct reader *reader, const struct body *body)
{
	struct window window = {.reader = reader, .body = body};
	bool sound = true;

	while (sound && reader_refill(reader))
		sound = read_window(&window);
	for (size_t i = 0; i < window.made; i++)
		free(window.pieces[i].arcs);
	free(window.pieces);
	return sound && reader_check_arc_count(reader, body->least_arcs);
}
