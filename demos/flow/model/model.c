#include "flow/model/model.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"

const char *const resource_names[RESOURCES] = {
	[SEND] = "send", [RETURN] = "return", [COMPUTE] = "compute"};

enum resource greatest_resource(const double figures[RESOURCES])
{
	enum resource channel = figures[RETURN] > figures[SEND] ? RETURN : SEND;

	return figures[channel] > figures[COMPUTE] ? channel : COMPUTE;
}

struct platform platform_create(size_t node_count)
{
	struct platform platform = {.nodes = xcalloc(node_count, sizeof(struct node)),
				    .node_count = node_count,
				    .rate = {INFINITY, INFINITY}};

	for (size_t i = 0; i < node_count; i++)
		platform.nodes[i] = (struct node){.name = xasprintf("n%zu", i),
						  .slots = 1,
						  .speed = 1,
						  .assumed_speed = 1,
						  .rate = {INFINITY, INFINITY}};
	return platform;
}

struct platform platform_local(size_t slots)
{
	struct platform platform = platform_create(1);

	free(platform.nodes->name);
	platform.nodes->name = xstrdup("local");
	platform.nodes->slots = slots;
	return platform;
}

static void copy_changes(struct changes *changes, size_t count)
{
	for (struct changes *end = changes + count; changes < end; changes++) {
		const struct change *original = changes->list;

		changes->list = xmalloc(changes->count, sizeof(struct change));
		for (size_t i = 0; i < changes->count; i++)
			changes->list[i] = original[i];
	}
}

struct platform platform_copy(const struct platform *platform)
{
	struct platform copy = *platform;

	copy_changes(copy.changes, DIRECTIONS);
	copy.nodes = xcalloc(copy.node_count, sizeof(struct node));
	for (size_t i = 0; i < copy.node_count; i++) {
		const struct node *original = &platform->nodes[i];
		struct node *node = &copy.nodes[i];

		*node = *original;
		node->name = xstrdup(original->name);
		copy_changes(node->changes, RESOURCES);
		node->launcher = NULL;
		node->agent = NULL;
	}
	return copy;
}

void platform_free(struct platform *platform)
{
	for (size_t i = 0; i < platform->node_count; i++) {
		struct node *node = &platform->nodes[i];

		for (char **word = node->launcher; word && *word; word++)
			free(*word);
		free(node->launcher);
		free(node->agent);
		for (int k = 0; k < RESOURCES; k++)
			free(node->changes[k].list);
		free(node->name);
	}
	for (int way = 0; way < DIRECTIONS; way++)
		free(platform->changes[way].list);
	free(platform->nodes);
	*platform = (struct platform){0};
}

size_t platform_slots(const struct platform *platform)
{
	size_t slots = 0;

	for (size_t i = 0; i < platform->node_count; i++)
		slots += platform->nodes[i].slots;
	return slots;
}

bool platform_is_local(const struct platform *platform)
{
	for (size_t i = 0; i < platform->node_count; i++)
		if (platform->nodes[i].launcher)
			return false;
	return true;
}

double platform_capacity(const struct platform *platform, enum resource direction)
{
	double links = 0;

	for (size_t i = 0; i < platform->node_count; i++)
		links += platform->nodes[i].rate[direction];
	return lesser(links, platform->rate[direction]);
}

static int earlier_step(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	return (a->change.time > b->change.time) - (a->change.time < b->change.time);
}

struct step *platform_steps(const struct platform *platform, enum resource resource)
{
	struct changes total =
		resource == COMPUTE ? (struct changes){0} : platform->changes[resource];
	size_t count = total.count;

	for (size_t i = 0; i < platform->node_count; i++)
		count += platform->nodes[i].changes[resource].count;

	struct step *steps = xmalloc(count + 1, sizeof(*steps)), *step = steps;

	for (size_t k = 0; k < total.count; k++)
		*step++ = (struct step){total.list[k], NONE};
	for (size_t i = 0; i < platform->node_count; i++)
		for (size_t k = 0; k < platform->nodes[i].changes[resource].count; k++)
			*step++ = (struct step){platform->nodes[i].changes[resource].list[k], i};
	*step = (struct step){{INFINITY, 0}, NONE};
	qsort(steps, count, sizeof(*steps), earlier_step);
	return steps;
}

double node_finish_time(const struct node *node, double start, double work)
{
	const struct change *changes = node->changes[COMPUTE].list;
	size_t next = 0, count = node->changes[COMPUTE].count;

	for (size_t end = count; next < end;) {
		size_t middle = (next + end) / 2;

		if (changes[middle].time <= start)
			next = middle + 1;
		else
			end = middle;
	}

	double speed = next ? changes[next - 1].value : node->speed;

	for (; next < count; next++) {
		double possible = (changes[next].time - start) * speed;

		if (work <= possible)
			break;
		work -= possible;
		start = changes[next].time;
		speed = changes[next].value;
	}
	return start + work / speed;
}
