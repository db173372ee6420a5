/* One program's man page and completion, as they are installed, against its own --help. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "support/run.h"

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789-"

TestSuite(manual, .timeout = 120, .init = scratch_enter, .fini = scratch_leave);

static const char *path_of(const char *variable)
{
	const char *path = getenv(variable);

	cr_assert_not_null(path, "%s is not set; run this through meson test", variable);
	return path;
}

static const char *help_of(const char *command, const char *option)
{
	const char *program = path_of("PROGRAM");
	struct run run = *command ? RUN(program, command, option) : RUN(program, option);

	cr_assert_eq(run.status, 0, "%s %s: %s", command, option, run.err);
	return run.out;
}

static const char *rendered_page(void)
{
	struct run run = RUN("groff", "-man", "-ww", "-Tascii", "-P-cbou", path_of("MAN_PAGE"));

	cr_assert_eq(run.status, 0);
	cr_assert_str_empty(run.err, "%s", run.err);
	return run.out;
}

/* What bash offers for the last of the words, with a space around each offer. */
static const char *offers(const char *command, const char *last_word)
{
	static const char script[] =
		"source \"$0\"; name=${0##*/}; COMP_WORDS=(\"$name\" $1 \"$2\"); "
		"COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
		"read -r _ _ function _ < <(complete -p \"$name\"); "
		"\"$function\"; echo \" ${COMPREPLY[*]} \"";
	struct run run = RUN("bash", "-c", script, path_of("COMPLETION"), command, last_word);

	cr_assert_str_empty(run.err, "%s", run.err);
	return run.out;
}

static void assert_word(const char *text, const char *word)
{
	for (const char *at = text; (at = strstr(at, word)); at++)
		if (strspn(at, WORD_LETTERS) == strlen(word))
			return;
	cr_assert_fail("'%s' is not in: %.2000s", word, text);
}

/* Each command that --help lists, and "" if the program also runs without one. */
static void for_each_command(void (*check)(const char *command))
{
	const char *help = help_of("", "--help"), *list = strstr(help, "\nCommands:\n");
	char name[32];

	if (!list) {
		check("");
		list = strstr(help, "\nOther commands");
	}
	for (; list && (list = strchr(list + 1, '\n')) && list[1] == ' ';) {
		cr_assert_eq(sscanf(list, "%31s", name), 1);
		assert_word(offers("", ""), name);
		check(name);
	}
}

static void check_options(const char *command)
{
	const char *page = rendered_page(), *offered = offers(command, "--");
	size_t found = 0;

	for (const char *at = help_of(command, "--usage"); (at = strstr(at, "[--")); at++) {
		char *option = xstrndup(at + 1, strspn(at + 1, WORD_LETTERS));

		assert_word(page, option);
		assert_word(offered, option);
		free(option);
		found++;
	}
	cr_assert_geq(found, 3, "'%s' lacks even the standard options", command);
}

Test(manual, every_option_is_in_the_page_and_is_completed)
{
	for_each_command(check_options);
}

static void check_example(const char *command)
{
	const char *help = help_of(command, "--help"), *example = strstr(help, "\nExample");

	cr_assert_not_null(example, "the help of '%s' has no example", command);
	assert_word(example, strrchr(path_of("PROGRAM"), '/') + 1);
}

Test(manual, every_help_ends_in_an_example)
{
	for_each_command(check_example);
}

Test(manual, the_page_has_the_usual_sections)
{
	static const char *const sections[] = {"\nNAME\n", "\nSYNOPSIS\n", "\nDESCRIPTION\n",
					       "\nEXIT STATUS\n", "\nSEE ALSO\n"};
	const char *page = rendered_page();

	for (size_t i = 0; i < COUNT_OF(sections); i++)
		assert_contains(page, sections[i]);
}
