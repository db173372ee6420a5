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

struct platform platform_copy(const struct platform *platform)
{
	struct platform copy = *platform;

	copy.nodes = xcalloc(copy.node_count, sizeof(struct node));
	for (size_t i = 0; i < copy.node_count; i++) {
		const struct node *original = &platform->nodes[i];
		struct node *node = &copy.nodes[i];

		*node = *original;
		node->name = xstrdup(original->name);
		node->changes = xcalloc(node->change_count, sizeof(*node->changes));
		for (size_t k = 0; k < node->change_count; k++)
			node->changes[k] = original->changes[k];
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
		free(node->changes);
		free(node->name);
	}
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

double platform_capacity(const struct platform *platform, enum resource direction)
{
	double links = 0;

	for (size_t i = 0; i < platform->node_count; i++)
		links += platform->nodes[i].rate[direction];
	return lesser(links, platform->rate[direction]);
}

static int earlier_step(const void *left, const void *right)
{
	const struct power_step *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

struct power_step *platform_power_steps(const struct platform *platform, size_t *count)
{
	size_t total = 0;

	for (size_t i = 0; i < platform->node_count; i++)
		total += platform->nodes[i].change_count;

	struct power_step *steps = xcalloc(total, sizeof(*steps)), *step = steps;

	for (size_t i = 0; i < platform->node_count; i++) {
		const struct node *node = &platform->nodes[i];
		double speed = node->speed;

		for (size_t k = 0; k < node->change_count; k++, step++) {
			step->time = node->changes[k].time;
			step->gain = (node->changes[k].speed - speed) * (double)node->slots;
			speed = node->changes[k].speed;
		}
	}
	qsort(steps, total, sizeof(*steps), earlier_step);
	*count = total;
	return steps;
}

double node_finish_time(const struct node *node, double start, double work)
{
	size_t next = 0, end = node->change_count;

	while (next < end) {
		size_t middle = (next + end) / 2;

		if (node->changes[middle].time <= start)
			next = middle + 1;
		else
			end = middle;
	}

	double speed = next ? node->changes[next - 1].speed : node->speed;

	for (; next < node->change_count; next++) {
		double possible = (node->changes[next].time - start) * speed;

		if (work <= possible)
			break;
		work -= possible;
		start = node->changes[next].time;
		speed = node->changes[next].speed;
	}
	return start + work / speed;
}
