#include "moore/load.h"

#include "common/clock.h"
#include "common/textfile.h"

static const char *graph_name(const struct request *request)
{
	if (!request->path)
		return request->recipe.shape;
	return textfile_name(request->path);
}

/* Without a name, *vertex keeps its default. */
static bool find_vertex(const struct loaded *loaded, const char *role, const char *name,
			uint32_t *vertex, struct problem *problem)
{
	struct vertex_text first;

	if (!name)
		return true;
	*vertex = graph_find_vertex(&loaded->graph, name);
	return *vertex != NO_VERTEX ||
	       problem_at(problem, loaded->name, 0,
			  "the %s '%s' is not in the graph; expected a vertex such as '%s'", role,
			  name, graph_vertex_name(&loaded->graph, 0, &first));
}

bool load(struct loaded *loaded, const struct request *request, wpool *pool,
	  struct problem *problem)
{
	struct graph_options options = request->reading;
	double start = clock_seconds();

	*loaded = (struct loaded){
		.name = graph_name(request), .target = NO_VERTEX, .reversed = options.reversed};
	options.pool = pool;
	if (request->path ? !graph_read(&loaded->graph, request->path, &options, problem)
			  : !graph_generate(&loaded->graph, &request->recipe, &options, problem))
		return false;
	loaded->seconds = clock_seconds() - start;
	if (find_vertex(loaded, "source", request->source, &loaded->source, problem) &&
	    find_vertex(loaded, "target", request->target, &loaded->target, problem)) {
		if (!request_has_queries(request)) /* those obey the zones as they search */
			graph_close_zones(&loaded->graph, loaded->source);
		return true;
	}
	graph_free(&loaded->graph);
	return false;
}
