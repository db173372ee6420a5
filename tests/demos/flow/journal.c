#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "fixtures.h"
#include "flow/run/run.h"

/* Written by releases 1.0 and 1.1. These files never change: every later one must read them. */
#define FROZEN SOURCES "/journal-v1/"

enum {
	FROZEN_JOBS = 7
};

FLOW_SUITE(journal);

Test(journal, version_1_is_read_whole_and_only_appended_to)
{
	const char *frozen = read_file(FROZEN "journal");
	const char *jobs = FROZEN "jobs.csv", *items = FROZEN "items.txt";

	write_file("j", frozen);
	write_file("mended", "");

	struct run run = FLOW("run", jobs, "--journal=j", "--json", "--quiet");

	cr_assert_eq(number_at(run_json(run, 0), "skipped"), 6);
	cr_assert_str_empty(run.err);
	assert_status(FLOW("run", items, "--command=echo {} >> ran", "--journal=j"), 0);
	cr_assert_str_eq(read_file("ran"), "broken\n");
	cr_assert_arr_eq(read_file("j"), frozen, strlen(frozen));
	cr_assert_eq(count_lines("j"), count_in(frozen, "\n") + 1);
}

Test(journal, records_begin_as_the_first_release_wrote_them)
{
	char *line = journal_format(&(struct journal_record){
		JOURNAL_OK,
		0.006,
		"local",
		{"escapes", "echo escapes >> ran # a\ttab, a \\\\ and\n: a second line", "", 1},
		7});
	char *last = strrchr(line, '\t');

	cr_assert_str_eq(last, "\t7\n");
	memcpy(last, "\n", 2);
	assert_contains(read_file(FROZEN "journal"), strchr(line, '\t'));
	free(line);
}

#define NUMBERED "--command=test {} != bad && echo {#}:{}"

static const char *numbers(const char *items, const char *option)
{
	write_file("items", items);
	return FLOW("run", "items", "-kj1", "--journal=j", NUMBERED, option).out;
}

Test(journal, job_keeps_its_number_and_a_new_one_gets_a_fresh_one)
{
	for (int stream = 0; stream < 2; stream++) {
		const char *how = stream ? "--stream" : NULL;

		cr_assert_str_eq(numbers("b\nbad\nc\n", how), "1:b\n3:c\n");
		cr_assert_str_eq(numbers("a\nc\nc\n", "--dry-run"),
				 "test a != bad && echo 4:a\ntest c != bad && echo 5:c\n");
		cr_assert_str_eq(numbers("a\nc\nc\n", how), "4:a\n5:c\n");
		cr_assert_str_eq(numbers("bad\nd\n", "--dry-run"),
				 "test bad != bad && echo 2:bad\ntest d != bad && echo 6:d\n");
		cr_assert_str_eq(FLOW("run", "--journal=j", "--command=echo {#}", ":::", "z").out,
				 "1\n");
		cr_assert_eq(unlink("j"), 0);
	}
}

Test(journal, job_that_never_ended_keeps_its_number_and_its_outputs_name)
{
	cr_assert_str_empty(numbers("bad\nb\n", "--halt"));
	cr_assert_str_eq(numbers("a\nz\nb\n", NULL), "3:a\n4:z\n2:b\n");
	for (int i = 0; i < 2; i++)
		assert_status(FLOW("run", "--journal=k", "--return={#}.out",
				   "--command=echo {} > {#}.out", ":::", i ? "a" : "b", "b"),
			      0);
	cr_assert_str_eq(RUN("cat", "1.out", "2.out", "3.out").out, "b\nb\na\n");
}

Test(journal, release_1_1_is_resumed_with_the_numbers_of_todays_list)
{
	write_file("j", read_file(FROZEN "journal-1.1"));
	write_file("t.csv", "n,note,file\n1,x,it's\n2,x,a=b+c\n3,x,new\n");
	cr_assert_str_eq(FLOW("run", "t.csv", "--journal=j", "--command=echo {file} {n} {1}").out,
			 "new 3 3\n");
	cr_assert_str_empty(FLOW("run", "t.csv", "--journal=j", "--command=echo {} {note}").out);
	cr_assert_str_eq(
		FLOW("run", "--journal=j", "--command=echo", ":::", "a b", ":::", "", "@", "z").out,
		"a b z\n");
	cr_assert_str_eq(numbers("a\nb\nbad\nc\nd\n", NULL), "1:a\n5:d\n");
	cr_assert_str_eq(numbers("d\ne\n", NULL), "6:e\n");
}

Test(journal, job_is_known_by_id_and_command_not_by_row)
{
	write_file("jobs.csv", "id,command\na,echo a\nb,echo b\n,echo same\n");
	assert_status(FLOW("run", "jobs.csv", "--journal=j"), 0);
	write_file("jobs.csv",
		   "id,command\n,echo same\nb,echo changed\nc,echo a\na,echo a\n,echo same\n");
	cr_assert_str_eq(FLOW("run", "jobs.csv", "--journal=j", "-k").out, "changed\na\nsame\n");
	cr_assert_str_empty(FLOW("run", "jobs.csv", "--journal=j").out);
}

/* How many of the frozen jobs the file "j" shows to have succeeded. */
static size_t reopen(struct job_list *list)
{
	struct intake intake = {.counts_equals = true, .has_journal = true};
	struct journal journal = journal_open("j", past_note, &intake.past);
	struct run_plan plan = {.list = list, .journal = &journal, .intake = &intake};
	struct problem problem;
	size_t count = 0;

	for (size_t i = 0; i < FROZEN_JOBS; i++) {
		bool done;

		cr_assert(run_admit_job(&plan, i, &done, &problem));
		count += done;
		if (!done)
			journal_append(&journal,
				       &(struct journal_record){JOURNAL_OK, 0, "",
								list->texts[i].key, i + 1});
	}
	journal_flush(&journal);
	close(journal.fd); /* a sync for each byte would be slow */
	free(intake.past.tally.entries);
	free(intake.seen.entries);
	return count;
}

/* The successes of the frozen table whose lines lie wholly outside the bytes from start to end. */
static size_t count_spared(const char *text, size_t start, size_t end)
{
	size_t count = 0;

	for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
		size_t first = (size_t)(line - text), last = first + strcspn(line, "\n");

		count += memmem(line, last - first, "\tok\t", 4) &&
			 !memmem(line, last - first, "{}", 2) && (last <= start || first >= end);
	}
	return count;
}

static void survives_damage(size_t zeros)
{
	struct job_list list = read_job_table(FROZEN "jobs.csv", TO_RUN);
	const char *frozen = read_file(FROZEN "journal");
	size_t size = strlen(frozen);

	cr_assert_not_null(freopen("notices", "w", stderr));
	for (size_t start = 0; start <= size; start++) {
		size_t end = zeros && start + zeros < size ? start + zeros : size;
		char *damaged = xstrdup(frozen);

		memset(damaged + start, 0, end - start);
		unlink("j");
		write_bytes("j", damaged, zeros ? size : start);
		free(damaged);
		cr_assert_eq(reopen(&list), count_spared(frozen, start, end), "byte %zu", start);
		cr_assert_eq(reopen(&list), FROZEN_JOBS, "byte %zu", start);
	}
	job_list_free(&list);
}

Test(journal, cut_at_any_byte_loses_only_what_was_cut)
{
	survives_damage(0);
}

Test(journal, zeroed_block_loses_only_what_was_there)
{
	survives_damage(512);
	survives_damage(40);
}

Test(journal, altered_record_is_not_believed)
{
	write_file("jobs", "echo a\necho b\n");
	assert_status(FLOW("run", "jobs", "--journal=j"), 0);
	assert_status(RUN("sed", "-i", "s/echo b/echo c/", "j"), 0);
	write_file("jobs", "echo a\necho c\n");

	struct run run = FLOW("run", "jobs", "--journal=j");

	cr_assert_str_eq(run.out, "c\n");
	assert_contains(run.err, "skipped 1 damaged line;");
}

Test(journal, other_files_and_versions_are_left_alone)
{
	write_file("jobs", "touch ran\n");
	write_file("j", "wpool-flow journal 2\n");
	assert_refused(FLOW("run", "jobs", "--journal=j"), "another version");
	assert_refused(FLOW("run", "jobs", "--journal=launch"), "not a journal");
	assert_refused(FLOW("run", "jobs", "--journal=jobs"), "would replace the input");
	cr_assert_str_eq(read_file("j"), "wpool-flow journal 2\n");
	cr_assert_str_eq(read_file("jobs"), "touch ran\n");
	cr_assert_not(file_exists("ran"));
}

Test(journal, two_runs_cannot_share_one)
{
	write_file("jobs", "echo >> ran; " AWAIT("go") "\n");

	struct run first = FLOW_START("run", "jobs", "--journal=j");

	await_lines("ran", 1);
	assert_refused(FLOW("run", "jobs", "--journal=./j"), "in use by another run");
	write_file("go", "");
	run_wait(&first);
	assert_status(first, 0);
	cr_assert_eq(count_lines("ran"), 1);
}
