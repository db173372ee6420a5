/* --command: an item stays text, wherever the template puts it. */
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "fixtures.h"
#include "flow/system/command.h"

FLOW_SUITE(template);

#define AWKWARD "a  b'; touch hit; '\" $(touch hit) `touch hit` * \\ {} \xff\n#c"

Test(template, item_is_never_shell_syntax)
{
	static const char *const templates[] = {
		"printf %s {}",
		"printf %s",
		"true && printf %s",
		"printf '%s' {} | cat",
		"printf %s '{}'",
		"printf %s \"{}\"",
		"printf %s \"$(printf %s {})\"",
		"(x={}; printf %s \"$x\")",
		"sh -c 'printf %s \"$1\"' sh {}",
	};

	write_bytes("items", AWKWARD, sizeof(AWKWARD));
	for (size_t i = 0; i < COUNT_OF(templates); i++) {
		struct run run = FLOW("run", "items", "--null", "--command", templates[i]);

		cr_assert_str_eq(run.out, AWKWARD, "%s gave %s%s", templates[i], run.out, run.err);
		cr_assert_not(file_exists("hit"));
	}
}

Test(template, item_reaches_an_agent_whole)
{
	write_bytes("items", AWKWARD, sizeof(AWKWARD));
	write_file("p.json", PLATFORM(NODE("a", "")));
	cr_assert_str_eq(
		FLOW("run", "items", "-0", "--platform=p.json", "--command=printf '%s'").out,
		AWKWARD);
}

Test(template, files_are_named_after_the_item)
{
	write_file("items", "a $(b).txt\n");
	write_file("a $(b).txt", "text\n");
	write_file("head", "head\n");
	write_file("p.json", PLATFORM(NODE("a", "")));
	assert_status(FLOW("run", "items", "--platform=p.json", "--send=head", "--send={}",
			   "--return=out/{.}.all", "--command=cat head {} > out/{.}.all"),
		      0);
	cr_assert_str_eq(read_file("out/a $(b).all"), "head\ntext\n");
	assert_no_debris();

	struct run run = FLOW("run", "items", "--platform=p.json", "--return=../{}", "--command=:");

	assert_status(run, 2);
	assert_contains(run.err, "items:1: '../a $(b).txt' has no place");
	assert_status(FLOW("run", "items", "--send={}"), 2);
}

Test(template, parts_of_a_path_have_placeholders)
{
	static const char parts[] = "in/a b.tar|a b.tar.gz|a b.tar|in\n"
				    "v1.2/.rc|.rc|.rc|v1.2\n"
				    "/x|x.c|x|/\n"
				    "..|..|..|.\n";

	write_file("items", "in/a b.tar.gz\nv1.2/.rc\n/x.c\n..\n");
	cr_assert_str_eq(FLOW("run", "items", "-k", "--command=echo '{.}|{/}|{/.}|{//}'").out,
			 parts);
	write_file("items", "in/a.c\n");
	cr_assert_str_eq(FLOW("run", "items", "--command=echo {//}/{/.}.o").out, "in/a.o\n");
}

Test(template, templates_that_make_code_of_an_item_are_known)
{
	static const char *const unsafe[] = {"sh -c 'cat {}'", "/bin/bash -e -c \"cat {.}\"",
					     "sh -c",          "eval cat {}",
					     "echo $(({}+1))", "echo $(( (1 + {}) * 2 ))"};
	static const char *const safe[] = {"sh -c 'cat \"$1\"' sh {}", "sh script {}",
					   "ssh -c x {}", "retrieval {}", "echo $((1 + (2))) {}"};

	for (size_t i = 0; i < COUNT_OF(unsafe); i++)
		cr_assert(template_makes_code(unsafe[i]), "%s", unsafe[i]);
	for (size_t i = 0; i < COUNT_OF(safe); i++)
		cr_assert_not(template_makes_code(safe[i]), "%s", safe[i]);
}

Test(template, only_plain_items_may_become_code)
{
	write_file("items", "20\n");
	cr_assert_str_eq(FLOW("run", "items", "--command=echo $(({} + 1))").out, "21\n");
	write_file("items", "plain\nx;touch hit\n");
	assert_refused(FLOW("run", "items", "--command=sh -c 'touch ran; echo {}'"), "items:2:");
	cr_assert_not(file_exists("ran"));
}
