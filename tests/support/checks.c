#include <criterion/criterion.h>
#include <string.h>

#include "support/run.h"
#include "support/scratch.h"

static void release_json(void *value)
{
	json_decref(value);
}

json_t *run_json(struct run run, int status)
{
	json_error_t error;

	cr_assert_eq(run.status, status, "status %d: %.2000s", run.status, run.err);
	json_t *result = json_loadb(run.out, run.out_size, JSON_REJECT_DUPLICATES, &error);

	cr_assert(json_is_object(result), "no JSON object (%s): %.2000s", error.text, run.out);
	return keep_until_leaving(result, release_json);
}

void assert_contains(const char *text, const char *words)
{
	cr_assert_not_null(strstr(text, words), "'%s' is not in: %.2000s", words, text);
}

void assert_refused(struct run run, const char *words)
{
	const char *line_end = strchr(run.err, '\n');

	cr_assert_eq(run.status, 2, "status %d, expecting '%s': %.2000s", run.status, words,
		     run.err);
	cr_assert(line_end && !line_end[1], "not one line: %.2000s", run.err);
	assert_contains(run.err, words);
}

const char *read_svg(const char *path)
{
	struct run run = RUN("xmllint", "--nonet", "--xpath", "local-name(/*)", path);

	cr_assert_eq(run.status, 0, "%.2000s", run.err);
	assert_contains(run.out, "svg");
	return read_file(path);
}

double number_at(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	cr_assert(json_is_number(value), "'%s' is no number", key);
	return json_number_value(value);
}

const char *string_at(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	cr_assert(json_is_string(value), "'%s' is no string", key);
	return json_string_value(value);
}
