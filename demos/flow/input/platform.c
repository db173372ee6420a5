#include "flow/input/platform.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/textfile.h"
#include "flow/input/json_place.h"

enum {
	MAX_PLATFORM_BYTES = 16 << 20
};

/* Wide enough for any real machine, and narrow enough that no time overflows. */
static const double LEAST_SPEED = 1e-9, MOST_SPEED = 1e18;

struct reader {
	const char *name;
	const char *text;
	size_t size;
	json_t *root;
};

PRINTF_LIKE(3, 4)
static _Noreturn void refuse(const struct reader *reader, const json_t *value, const char *format,
			     ...)
{
	char message[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	fail_at(reader->name, json_line_of(reader->text, reader->size, reader->root, value), "%s",
		message);
}

/* A misspelt key would otherwise leave its default in force. `known` is like " a, b, c,". */
static void check_object(const struct reader *reader, json_t *object, const char *what,
			 const char *known)
{
	const char *key;
	json_t *value;

	if (!json_is_object(object))
		refuse(reader, object, "%s is not an object; expected {...}", what);
	json_object_foreach(object, key, value)
	{
		char listed[64];

		snprintf(listed, sizeof(listed), " %.60s,", key);
		if (!strstr(known, listed))
			refuse(reader, value, "%s has the unknown key '%.60s'; expected one of%.*s",
			       what, key, (int)strlen(known) - 1, known);
	}
}

static double positive(const struct reader *reader, const json_t *value, const char *what)
{
	double number = json_number_value(value);

	if (json_is_string(value))
		refuse(reader, value, "%s is a string; expected a number, without quotes or a unit",
		       what);
	if (number < LEAST_SPEED || number > MOST_SPEED)
		refuse(reader, value, "%s must be a positive number, from %g to %g", what,
		       LEAST_SPEED, MOST_SPEED);
	return number;
}

static double positive_member(const struct reader *reader, const json_t *object, const char *key,
			      double absent)
{
	const json_t *value = json_object_get(object, key);

	return value ? positive(reader, value, key) : absent;
}

/* `what` is "speed" or "rate". */
static struct changes read_changes(const struct reader *reader, const json_t *object,
				   const char *key, const char *what)
{
	const json_t *pairs = json_object_get(object, key);
	size_t count = json_array_size(pairs);
	struct change *list = xmalloc(count, sizeof(*list));
	char value_name[64];

	if (pairs && !json_is_array(pairs))
		refuse(reader, pairs, "%s must be a list of [time, %s] pairs", key, what);
	snprintf(value_name, sizeof(value_name), "a %s in %s", what, key);
	for (size_t i = 0; i < count; i++) {
		const json_t *pair = json_array_get(pairs, i), *time = json_array_get(pair, 0);

		if (json_array_size(pair) != 2 || !json_is_number(time) ||
		    json_number_value(time) < 0)
			refuse(reader, pair, "%s must hold [time, %s] pairs, from time 0 on", key,
			       what);
		list[i] = (struct change){json_number_value(time),
					  positive(reader, json_array_get(pair, 1), value_name)};
		if (i && list[i].time <= list[i - 1].time)
			refuse(reader, pair, "%s must be in order, each later than the last", key);
	}
	return (struct changes){list, count};
}

static void read_rates(const struct reader *reader, const json_t *object, double *rates,
		       struct changes *changes)
{
	rates[SEND] = positive_member(reader, object, "send_rate", INFINITY);
	rates[RETURN] = positive_member(reader, object, "return_rate", INFINITY);
	changes[SEND] = read_changes(reader, object, "send_changes", "rate");
	changes[RETURN] = read_changes(reader, object, "return_changes", "rate");
}

static char *word(const struct reader *reader, const json_t *value, const char *what)
{
	if (!json_string_length(value))
		refuse(reader, value, "%s must be a string that is not empty", what);
	return xstrdup(json_string_value(value));
}

static void read_launcher(const struct reader *reader, const json_t *list, struct node *node)
{
	size_t count = json_array_size(list);

	if (!count)
		refuse(reader, list,
		       "launcher must be a list of words, such as [\"ssh\", \"host\"]");
	node->launcher = xcalloc(count + 1, sizeof(char *));
	for (size_t i = 0; i < count; i++) {
		const json_t *value = json_array_get(list, i);

		if (!json_is_string(value))
			refuse(reader, value, "each word of a launcher must be a string");
		node->launcher[i] = xstrdup(json_string_value(value));
	}
}

static void read_node(const struct reader *reader, json_t *object, struct node *node)
{
	const json_t *value;

	check_object(reader, object, "a node",
		     " name, speed, slots, send_rate, return_rate, assumed_speed, changes, "
		     "send_changes, return_changes, launcher, agent,");
	if ((value = json_object_get(object, "name"))) {
		free(node->name);
		node->name = word(reader, value, "name");
	}
	if ((value = json_object_get(object, "slots"))) {
		double slots = json_number_value(value);

		if (slots < 1 || slots > MAX_SLOTS || slots != floor(slots))
			refuse(reader, value, "slots must be a whole number from 1 to %d",
			       MAX_SLOTS);
		node->slots = (size_t)slots;
	}
	node->speed = positive_member(reader, object, "speed", 1);
	node->assumed_speed = positive_member(reader, object, "assumed_speed", node->speed);
	read_rates(reader, object, node->rate, node->changes);
	node->changes[COMPUTE] = read_changes(reader, object, "changes", "speed");
	if ((value = json_object_get(object, "launcher")))
		read_launcher(reader, value, node);
	if ((value = json_object_get(object, "agent")))
		node->agent = word(reader, value, "agent");
}

static struct platform read_root(const struct reader *reader)
{
	check_object(reader, reader->root, "the platform",
		     " nodes, send_rate, return_rate, send_changes, return_changes,");

	const json_t *nodes = json_object_get(reader->root, "nodes");
	size_t count = json_array_size(nodes), slots = 0;

	if (count < 1 || count > MAX_SLOTS)
		refuse(reader, nodes ? nodes : reader->root,
		       "nodes must be a list of 1 to %d nodes", MAX_SLOTS);

	struct platform platform = platform_create(count);

	read_rates(reader, reader->root, platform.rate, platform.changes);
	for (size_t i = 0; i < count; i++) {
		json_t *object = json_array_get(nodes, i);
		struct node *node = &platform.nodes[i];

		read_node(reader, object, node);
		slots += node->slots;
		if (slots > MAX_SLOTS)
			refuse(reader, object, "too many slots; expected at most %d in all",
			       MAX_SLOTS);
		for (size_t k = 0; k < i; k++)
			if (strcmp(platform.nodes[k].name, node->name) == 0)
				refuse(reader, object,
				       "two nodes are named '%.60s'; expected each name once",
				       node->name);
	}
	return platform;
}

struct platform read_platform(const char *path)
{
	struct textfile file;
	struct problem problem;
	json_error_t error;

	if (!textfile_open(&file, path, (struct textfile_options){0}, &problem))
		fail("%s", problem.text);

	struct span text = textfile_ahead(&file, MAX_PLATFORM_BYTES + 1), line;
	struct reader reader = {file.name, text.begin, span_length(text), NULL};

	if (reader.size > MAX_PLATFORM_BYTES)
		fail_at(file.name, 0, "the file is too large; expected at most %d MiB",
			MAX_PLATFORM_BYTES >> 20);
	while (textfile_line(&file, &line))
		continue; /* so that a fault has its line */
	if (!textfile_check(&file, true, &problem))
		fail("%s", problem.text);
	reader.size -= reader.size > 0; /* the last newline */
	reader.root = json_loadb(reader.text, reader.size,
				 JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
	if (!reader.root)
		fail_at(reader.name, (size_t)greater(error.line, 1),
			"%s; expected a platform in JSON", error.text);

	struct platform platform = read_root(&reader);

	json_decref(reader.root);
	textfile_close(&file);
	return platform;
}
