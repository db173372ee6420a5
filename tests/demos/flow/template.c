/* --command: an item stays text, wherever the template puts it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "fixtures.h"
#include "flow/template/template.h"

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
		"bash -euo pipefail -c 'printf %s \"$1\"' _ {1}",
		"printf %s \"`printf %s {}`\"",
		"printf %s {} # it's {}",
		"case x in x) printf %s {};; esac",
	};

	write_bytes("items", AWKWARD, sizeof(AWKWARD));
	for (size_t i = 0; i < COUNT_OF(templates); i++) {
		struct run run = FLOW("run", "items", "--null", "--command", templates[i]);

		cr_assert_str_eq(run.out, AWKWARD, "%s gave %s%s", templates[i], run.out, run.err);
		run = FLOW("run", "items", "--null", "--dry-run", "--command", templates[i]);
		cr_assert_str_eq(RUN("sh", "-c", run.out).out, AWKWARD, "%s", run.out);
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

Test(template, folder_agrees_with_dirname)
{
	static const char *const paths[] = {"in/a/", "a//b", "/", "//a", "a/", "/a//", "a/./", "a"};

	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		cr_assert_str_eq(FLOW("run", "--command=echo {//}", ":::", paths[i]).out,
				 RUN("dirname", paths[i]).out);
		cr_assert_str_eq(FLOW("run", "--command=echo {/}", ":::", paths[i]).out,
				 RUN("basename", paths[i]).out);
	}
}

/* With `mark` for each @, and a value that is no plain word in the second of two columns. */
static bool is_refused(const char *text, const char *mark)
{
	char filled[256] = "", *names[] = {"safe", "name"},
	     *values[] = {"x", "a;b/c;d", "x,a;b/c;d"};

	for (; *text; text++)
		snprintf(filled + strlen(filled), sizeof(filled) - strlen(filled), "%s",
			 *text == '@' ? mark : (char[]){*text, 0});

	struct command_template command = template_compile(filled, &(struct fields){2, names});
	char *value = template_unsafe_value(&command, &(struct job_values){values, 1, 1});
	bool refused = value != NULL;

	free(value);
	pattern_free(&command.pattern);
	return refused;
}

static const char *const marks[] = {"{}", "{.}", "{//}", "{2}", "{2/.}", "{name}", "{NAME/}"};

Test(template, whatever_may_make_code_of_an_item_is_refused)
{
	static const char *const unsafe[] = {"sh -c 'cat @'",
					     "/bin/bash -e -c \"cat @\"",
					     "sh -c",
					     "sh -c @",
					     "bash -euo pipefail -c 'echo @'",
					     "bash -c -o pipefail @",
					     "bash -oc 'pipefail' @",
					     "bash --noprofile --rcfile ./rc -c @",
					     "bash +x -O extglob -lc -- @",
					     "bash\t-c\t@",
					     "env A=1 'ba'sh \"-c\" @",
					     "busybox ash -c @",
					     "zsh5.9 -fc @",
					     "fish --command=@",
					     "bash 2>&1 -c @",
					     "bash \\\n-c @",
					     "$SHELL -c @",
					     "time ${SHELL} -c @",
					     "{safe} -c @",
					     "./mine -ec 'cat @'",
					     "su nobody -c @",
					     "flock lock -c @",
					     "env -S @",
					     "ssh host cat @",
					     "watch @",
					     "eval cat @",
					     "x=@; eval $x",
					     "trap 'echo $x' EXIT; x=@",
					     "x=@; sh -c \"echo $x\"",
					     "echo @ | sh",
					     "echo @ | bash -o pipefail",
					     "echo @ | xargs -I% sh -c 'echo %'",
					     "sh -c \"$(echo @)\"",
					     "echo $(sh -c @)",
					     "sh -c 'eval \"$1\"' sh @",
					     "find . -exec sh -c 'cat @' \\;",
					     "echo $((@+1))",
					     "echo $(( (1 + @) * 2 ))",
					     "echo ${x#@}",
					     "cat <<E\n@\nE",
					     "echo '@",
					     "echo $'@'",
					     "echo $(case x in x) echo @;; esac)",
					     "python3 -c 'print(\"@\")'",
					     "perl -lne 'print \"@\"'",
					     "awk -F , '{print \"@\"}'"};

	for (size_t i = 0; i < COUNT_OF(unsafe); i++)
		for (size_t k = 0; k < COUNT_OF(marks); k++)
			cr_assert(is_refused(unsafe[i], marks[k]), "%s with %s", unsafe[i],
				  marks[k]);
}

Test(template, item_may_be_an_argument_of_a_script)
{
	static const char *const safe[] = {"sh -c 'cat \"$1\"' sh @",
					   "sh script @",
					   "bash -e run.sh --config @",
					   "bash @",
					   "sh -c 'sleep {safe} {#}; cat \"$1\"' sh @",
					   "retrieval @",
					   "echo $((1 + (2))) @",
					   "gcc -c @ -o @.o",
					   "gzip -c @ > @.gz",
					   "git push origin @",
					   "cd @ && bash -c 'make all'",
					   "python3 -u train.py -e @",
					   "python3 -c 'import sys' @",
					   "awk '{print $1}' @",
					   "cat @ | awk -v x=@ '{print x}'",
					   "./run.sh -c @",
					   "wc -c @ | sh count.sh",
					   "echo \"${HOME}/@\""};

	for (size_t i = 0; i < COUNT_OF(safe); i++)
		for (size_t k = 0; k < COUNT_OF(marks); k++)
			cr_assert_not(is_refused(safe[i], marks[k]), "%s with %s", safe[i],
				      marks[k]);
}

Test(template, other_braces_stay_as_they_are)
{
	static const char *const cases[][2] = {
		{"echo {} | awk '{print}'", "x\n"},
		{"echo a{2} {0} {a,b} {} ${#}", "a{2} {0} {a,b} x 0\n"},
		{"f() { echo ${1}; }; f {}", "x\n"},
		{"echo \\{} {1}", "{} x\n"},
		{"echo ${} \"${}\" '${}' \"\\${}\"", "$x $x $x $x\n"},
		{"printf '%s\\n' \"a\\{}\"", "a\\x\n"},
		{"cat <<'E'\n{}\nE", "x\n"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_assert_str_eq(FLOW("run", "--command", cases[i][0], ":::", "x").out, cases[i][1],
				 "%s", cases[i][0]);
	assert_refused(FLOW("run", "--command=true;", ":::", "x"), "no placeholder");
	assert_refused(FLOW("run", "--command=true # remark", ":::", "x"), "no placeholder");
}

Test(template, job_keeps_its_number_when_resumed_and_no_two_share_a_slot)
{
	const char *command = "--command=test {} != b -o -e mended && echo {#}";

	cr_assert_str_eq(FLOW("run", "-k", "--journal=j", command, ":::", "a", "b", "c").out,
			 "1\n3\n");
	write_file("mended", "");
	cr_assert_str_eq(FLOW("run", "-k", "--journal=j", command, ":::", "a", "b", "c").out,
			 "2\n");
	write_numbers("items", 30);
	const char *in_slots =
		"echo {%} | grep -x '[123]' && mkdir {%} && touch {#}.out && rmdir {%}";
	assert_status(FLOW("run", "items", "-j3", "--return={#}.out", "--command", in_slots), 0);
	assert_refused(FLOW("run", "items", "--return={%}", "--command=true"), "expected {#}");
}

Test(template, only_plain_items_may_become_code)
{
	write_file("items", "20\n");
	cr_assert_str_eq(FLOW("run", "items", "--command=echo $(({} + 1))").out, "21\n");
	write_file("items", "plain\nx;touch hit\n");
	assert_refused(FLOW("run", "items", "--command=sh -c 'touch ran; echo {}'"), "items:2:");
	cr_assert_not(file_exists("ran"));
}
