#include "observe/path.h"

/* A new name pushes out the one with the least share. */
static void add_share(struct wp_path *path, uint64_t time, uint32_t name)
{
	unsigned least = 0;
	for (unsigned i = 0; i < WP_PATH_SHARES; i++) {
		if (path->names[i] == name) {
			path->shares[i] += time;
			return;
		}
		least = path->shares[i] < path->shares[least] ? i : least;
	}
	path->names[least] = name;
	path->shares[least] = time;
}

void wp_path_add(struct wp_path *path, uint64_t time, enum wp_certainty certainty, uint32_t name)
{
	for (unsigned length = 0; length < WP_LENGTHS; length++)
		path->length[length] += certainty & 1U << length ? time : 0;
	if (name != WP_NO_NAME && name < WP_FIRST_HASH)
		path->without_worker += time;
	path->has_limit |= certainty == WP_BY_LIMIT;
	if (time > 0)
		add_share(path, time, name);
}

void wp_path_join(struct wp_path *path, const struct wp_path *other, enum wp_certainty certainty)
{
	if (other->trace < path->trace)
		return;
	if (other->trace > path->trace)
		*path = (struct wp_path){.trace = other->trace,
					 .name = other->name,
					 .may_shrink = other->may_shrink};
	if (certainty & 1U << WP_SPAN_HIGH &&
	    other->length[WP_SPAN_HIGH] > path->length[WP_SPAN_HIGH]) {
		path->without_worker = other->without_worker;
		path->handovers = other->handovers;
	}
	if (certainty & 1U << WP_SPAN_LOW && other->length[WP_SPAN_LOW] > path->length[WP_SPAN_LOW])
		path->has_limit = other->has_limit || certainty == WP_BY_LIMIT;
	if (other->length[WP_SPAN_TIMED] > path->length[WP_SPAN_TIMED])
		for (unsigned i = 0; i < WP_PATH_SHARES; i++) {
			path->names[i] = other->names[i];
			path->shares[i] = other->shares[i];
		}
	for (unsigned length = 0; length < WP_LENGTHS; length++)
		if (certainty & 1U << length)
			path->length[length] = wp_most(path->length[length], other->length[length]);
	if (other->ended_at > path->ended_at)
		path->ended_at = other->ended_at;
}

void wp_path_add_load(struct wp_path *load, const struct wp_path *from, uint64_t time,
		      unsigned lanes, uint32_t name)
{
	wp_path_join(load, from, WP_BY_LIMIT);
	wp_path_add(load, time / lanes, WP_BY_LIMIT, name);
}
