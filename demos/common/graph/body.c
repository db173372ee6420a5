/* The lines pass through a pipeline, a block of the file at a time. */
#include "common/graph/body.h"

#include <inttypes.h>
#include <stdlib.h>
#include <workpool/workpool.h>

#include "common/graph/bulk.h"

enum {
	SLOTS_A_WORKER = 4,
	MAX_SLOTS = 64,
	CACHE_LINE_BYTES = 64
};

struct slot {
	struct text_buffer buffer;
	struct piece piece;
	struct arc_block block;
	char gap[CACHE_LINE_BYTES]; /* so that two threads do not count arcs in one cache line */
};

struct loading {
	struct reader *reader;
	const struct body *body;
};

/* Of the file, this stage leaves only `name` and `line` alone, and no other stage uses more. */
static int read_lines(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct textfile *file = &((struct loading *)arg)->reader->file;
	struct slot *slot = token->slot;

	(void)at;
	token->end = !textfile_await(file);
	slot->piece = (struct piece){.text = textfile_trade(file, &slot->buffer),
				     .arcs = slot->piece.arcs,
				     .capacity = slot->piece.capacity};
	return 0;
}

static int parse(wpool_cursor *at, wpool_token *token, void *arg)
{
	const struct body *body = ((struct loading *)arg)->body;

	(void)at;
	body->parse(body->format, &((struct slot *)token->slot)->piece);
	return 0;
}

static int merge(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct reader *reader = ((struct loading *)arg)->reader;
	const struct body *body = ((struct loading *)arg)->body;
	struct piece *piece = &((struct slot *)token->slot)->piece;
	uint64_t most = body->declared ? body->most_arcs : reader_arc_limit(reader);

	(void)at;
	if (body->merge && !body->merge(reader, body->format, piece))
		return 1;
	if (piece->count > most - reader->listed) {
		reader->file.line += piece->arcs[most - reader->listed].line + 1;
		return !reader_fail(reader, "too many arcs; %s %" PRIu64,
				    body->declared ? "the header allows" : "the limit is", most);
	}
	reader->listed += piece->count;
	reader->file.line += piece->lines + (*piece->fault != '\0');
	return *piece->fault && !reader_fail(reader, "%s", piece->fault);
}

static int pack(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct slot *slot = token->slot;

	(void)at;
	slot->block = arc_list_pack(&((struct loading *)arg)->reader->arcs, slot->piece.arcs,
				    slot->piece.count);
	return 0;
}

static int append(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct arc_list *arcs = &((struct loading *)arg)->reader->arcs;
	size_t index = arc_list_extend(arcs, 1);

	(void)at;
	arcs->blocks[index] = ((struct slot *)token->slot)->block;
	return 0;
}

static const wpool_stage stages[] = {
	{read_lines, false, "read"}, {parse, true, "parse"},    {merge, false, "merge"},
	{pack, true, "pack"},        {append, false, "append"},
};

static int run_without_pool(struct slot *slot, struct loading *loading)
{
	wpool_token token = {.slot = slot};
	int status = 0;

	for (size_t stage = 0; !status && !token.end; stage = (stage + 1) % COUNT_OF(stages))
		status = stages[stage].fn(NULL, &token, loading);
	return status;
}

bool read_body(struct reader *reader, const struct body *body)
{
	struct loading loading = {reader, body};
	wpool *pool = reader->options->pool;
	size_t count = SLOTS_A_WORKER * (size_t)bulk_width(pool);

	count = count < MAX_SLOTS ? count : MAX_SLOTS;

	struct slot *slots = xcalloc(count, sizeof *slots);
	int status = pool ? wpool_pipeline(pool, stages, COUNT_OF(stages), slots, sizeof *slots,
					   count, &loading)
			  : run_without_pool(slots, &loading);

	for (size_t i = 0; i < count; i++) {
		free(slots[i].buffer.bytes);
		free(slots[i].piece.arcs);
	}
	free(slots);
	must(status < 0 ? status : 0, "load the graph");
	/* The first stage may have run ahead to a fault of the file, which this problem precedes.
	 */
	if (status)
		reader->file.unread = span_of("\n");
	return !status && reader_check_arc_count(reader, reader->listed, body->least_arcs);
}
