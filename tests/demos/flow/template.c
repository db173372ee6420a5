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
	     *values[] = {"x", "a;b/c;d", "x,a;b/c;d", NULL};

	for (; *text; text++)
		snprintf(filled + strlen(filled), sizeof(filled) - strlen(filled), "%s",
			 *text == '@' ? mark : (char[]){*text, 0});

	struct command_template command =
		template_compile(filled, &(struct fields){2, names, true}, NULL);
	char *value = template_unsafe_value(&command, &(struct job_values){values, 1, 1});
	bool refused = value != NULL;

	free(value);
	pattern_free(&command.pattern);
	return refused;
}

static const char *const marks[] = {"{}",    "{.}",    "{//}",    "{2}",
				    "{2/.}", "{name}", "{NAME/}", "{-1}"};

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
					     "awk -F , '{print \"@\"}'",
					     "echo 'print(\"@\")' | python3",
					     "echo @ | nice /usr/bin/python3.11 -u - out.txt",
					     "sed s/X/@/ form.pl | perl -I ./lib",
					     "echo @ | ruby /dev/stdin a.txt",
					     "echo @ | R --no-save",
					     "echo @ | sh -s a.txt",
					     "echo @ | awk -f - a.txt",
					     "echo @ | xargs -I% perl -e 'print(\"%\")'",
					     "node <<< @",
					     "python3 < <(echo @)",
					     "python3 <(echo @)",
					     "source <(echo @)",
					     "echo @ > >(sh)",
					     "[[ -n x && @ -gt 1 ]]",
					     "x=@; [[ $x -eq 1 ]]",
					     "x=@; echo $((x + 1))",
					     "a[@]=1",
					     "declare -i x=@",
					     "echo {1..@}"};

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
					   "echo \"${HOME}/@\"",
					   "cat @ | python3 -m json.tool",
					   "cat @ | python3 -c 'import sys'",
					   "cat @ | perl -ne 'print if /x/'",
					   "cat @ | python3 filter.py -",
					   "cat @ | grep -c python",
					   "python3 x.py <(zcat @) <<< @",
					   "diff <(sort @) @",
					   "[[ -s @ && @ == *.gz ]] && [ @ -gt 1 ]",
					   "cut -d$'\\t' -f1 @",
					   "n=$(wc -l < @); echo $((n + 1))"};

	for (size_t i = 0; i < COUNT_OF(safe); i++)
		for (size_t k = 0; k < COUNT_OF(marks); k++)
			cr_assert_not(is_refused(safe[i], marks[k]), "%s with %s", safe[i],
				      marks[k]);
}

Test(template, other_braces_stay_as_they_are)
{
	static const char *const cases[][2] = {
		{"echo {} | awk '{print}'", "x\n"},
		{"echo 'a{2}' '{0}' {''2} {a,b} {} ${#}", "a{2} {0} {2} {a,b} x 0\n"},
		{"echo '{name}' %{code} @{u} {{.Id}} \"f'{x}'\" {}",
		 "{name} %{code} @{u} {{.Id}} f'{x}' x\n"},
		{"echo {} | sed -n '/x/{p}' | awk \"{ print }\" | grep -E '^.{2}|x'", "x\n"},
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

Test(template, braces_that_were_meant_as_a_placeholder_are_refused)
{
	static const char *const anywhere[] = {"{ouptut}",
					       "> { output }",
					       "\"{ouptut}\"",
					       "> '{ouptut}.txt'",
					       "\"o/{ouptut/.}\"",
					       "{3}",
					       "a{3.}",
					       "\"{1}{3}\"",
					       "{-3}",
					       "{0}",
					       "'{./}'",
					       "{+.}",
					       "{/..}",
					       "{%.gz}",
					       "{= s/a/b/ =}",
					       "'{2=$_ = ${x}=}'"};

	write_file("t.csv", "input,output\na,b\n");
	for (size_t i = 0; i < COUNT_OF(anywhere); i++) {
		char *command = xasprintf("--command=touch ran {1} %s", anywhere[i]);
		const char *words =
			strchr(command + strlen("--command="), '=') ? "Perl" : "as text";

		assert_refused(FLOW("run", "t.csv", "--header=:", command), words);
		assert_refused(FLOW("run", command, ":::", "a", ":::", "b"), words);
		free(command);
	}
	assert_refused(FLOW("run", "t.csv", "--command=touch {input} '{ouptut}'"),
		       "'input', 'output'");
	assert_refused(FLOW("run", "t.csv", "--return={ouptut}", "--command=touch {input}"),
		       "{ouptut}");
	cr_assert_not(file_exists("ran") || file_exists("a"));
	cr_assert_str_eq(
		FLOW("run", "t.csv", "--command=echo {input} {-1} '{''x}' | awk '{print}'").out,
		"a b {x}\n");
}

Test(template, value_is_plain_only_if_it_is_so_in_every_language)
{
	static const char *const values[] = {"a@b.org", "1,2", "%s", "a:b", "a=b", "a+", "^a", ""};

	for (size_t i = 0; i < COUNT_OF(values); i++)
		assert_refused(FLOW("run", "--command=perl -e 'print \"{}\"'", ":::", values[i]),
			       "code");
	cr_assert_str_eq(
		FLOW("run", "--command=sh -c 'echo {}'", ":::", "in/caf\xc3\xa9_1-2.c").out,
		"in/caf\xc3\xa9_1-2.c\n");
}

Test(template, bash_has_its_syntax_and_its_functions_also_on_a_node)
{
	static const char *const templates[] = {
		"show", "[[ -n {} ]] && show '{}' 2>&1", "cat <(show {}) &> o; cat o; rm o",
		"head -c -1 <<< \"{}\"", "a=({}); show \"${a[0]}\"$''"};
	const char *script =
		"show() { printf %s \"$1\"; }; export -f show; \"$0\" run items -0 \"$@\"";

	write_bytes("items", AWKWARD, sizeof(AWKWARD));
	write_file("p.json", PLATFORM("{\"launcher\": [\"env\", \"-u\", \"BASH_FUNC_show%%\"]}"));
	for (size_t i = 0; i < 2 * COUNT_OF(templates); i++) {
		struct run run = RUN("bash", "-c", script, PROGRAM, "--shell=bash", "--command",
				     templates[i / 2], i % 2 ? "--platform=p.json" : "--jobs=1");

		cr_assert_str_eq(run.out, AWKWARD, "%s: %s", templates[i / 2], run.err);
	}
	assert_contains(RUN("bash", "-c", script, PROGRAM, "--command=show").err,
			"add --shell bash");
	cr_assert_str_eq(FLOW("run", "--shell=bash", "--command=echo {1..{}}", ":::", "3").out,
			 "1 2 3\n");
}

Test(template, shell_of_unknown_syntax_gets_only_plain_values)
{
	write_file("fish", "#!/bin/sh\nprintf '<%s>' \"$@\"\n");
	assert_status(RUN("chmod", "+x", "fish"), 0);
	cr_assert_str_eq(FLOW("run", "--shell=./fish", "--command=echo", ":::", "a").out,
			 "<-c><echo a>");
	assert_refused(FLOW("run", "--shell=./fish", "--command=echo", ":::", "a b"), "code");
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
