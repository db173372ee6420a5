#include "moore/solve/owner.h"

#include <stdlib.h>

#include "common/alloc.h"

enum {
	WINDOW = 2,
	STRIPES_AN_OWNER = 32 /* at most; enough that a wavefront crosses everyone's */
};

static int process_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct owners *owners = arg;

	return WITH_SUMS(owners->team.search->distances.sums, process_owned, context, chunk, owners,
			 NULL);
}

static void assign_stripes(struct owners *owners, uint32_t vertices)
{
	unsigned count = wpool_worklist_owners(owners->team.list);

	/* In a small graph a stripe is one vertex, as in the textbook's process for each. */
	owners->stripe_bits = 0;
	while (vertices >> owners->stripe_bits > STRIPES_AN_OWNER * count)
		owners->stripe_bits++;

	uint32_t stripes = (vertices >> owners->stripe_bits) + 1;

	owners->of_stripe = xmalloc(stripes, sizeof *owners->of_stripe);
	for (uint32_t stripe = 0; stripe < stripes; stripe++)
		owners->of_stripe[stripe] = (int)(stripe % count);
}

enum outcome search_owner(struct search *search)
{
	struct owners owners;

	team_start(&owners.team, search, item_size(search->distances.sums), WINDOW, process_chunk,
		   &owners);
	assign_stripes(&owners, search->graph->vertices);
	team_add_frontier(&owners.team);

	enum outcome outcome = team_finish(&owners.team);

	free(owners.of_stripe);
	return outcome;
}
