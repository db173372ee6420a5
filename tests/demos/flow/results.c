/* --results FILE.csv: one table. Times are taken out of it before it is compared. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "fixtures.h"

FLOW_SUITE(results);

#define HEADER(values) "Seq,Exitval,JobRuntime,Host,Reason," values ",Stdout,Stderr\n"

static const char *table(const char *path)
{
	return RUN("sed", "-E", "s/^([0-9]+.-?[0-9]+.)[0-9]+\\.[0-9]{3}/\\1T/", path).out;
}

Test(results, table_has_each_jobs_values_status_time_and_output)
{
	struct run run = FLOW("run", "-k", "--results=r.csv", "--line-buffer",
			      "--command=echo {1}; printf 'e\\n\\n' >&2; exit {2}",
			      ":::", "a,\"b\"", "=1+1", "-2.5", ":::", "3");

	assert_status(run, 1);
	cr_assert_str_empty(run.out);
	cr_assert_str_eq(table("r.csv"),
			 HEADER("V1,V2") "1,3,T,local,exit status "
					 "3,\"a,\"\"b\"\"\",3,\"a,\"\"b\"\"\",\"e\n\"\n"
					 "2,3,T,local,exit status 3,'=1+1,3,'=1+1,\"e\n\"\n"
					 "3,3,T,local,exit status 3,-2.5,3,-2.5,\"e\n\"\n");
	write_file("t.csv", "rate,note\n1,x\n");
	write_file("p.json", PLATFORM(NODE("a", "")));
	assert_status(FLOW("run", "t.csv", "--platform=p.json", "--results=r.tsv",
			   "--command=echo {rate}"),
		      0);
	cr_assert_str_eq(table("r.tsv"),
			 "Seq\tExitval\tJobRuntime\tHost\tReason\trate\tnote\tStdout\tStderr\n"
			 "1\t0\tT\ta\t\t1\tx\t1\t\n");
	assert_refused(FLOW("run", "t.csv", "--results=./t.csv", "--command=echo {rate}"),
		       "the input");
	assert_refused(FLOW("run", "--results=t.csv", "--command=echo", "::::", "t.csv"),
		       "the input");
}

Test(results, large_or_binary_output_is_kept_whole)
{
	assert_status(FLOW("run", "-k", "--results=r.csv", ":::", "seq -f '=\"%g' 50000",
			   "printf 'a\\0b'"),
		      0);
	cr_assert_eq(count_in(read_file("r.csv"), "=\"\""), 1 + 50000);
	assert_contains(read_file("r.csv"), ",\"'=\"\"1\n");
	assert_contains(read_file("r.csv"), "\n=\"\"50000\",\n");
	cr_assert_str_eq(RUN("sh", "-c", "tail -c 8 r.csv | tr '\\0' 0").out, ",\"a0b\",\n");
}

static const char waits[] =
	"--command=echo {}; echo .; test {} = a -o -e mended || { echo >> on; sleep 100; }";

#define RESUMABLE "run", "-kj1", "--results=r.csv", "--journal=j", waits

Test(results, resumed_run_leaves_one_row_for_each_job)
{
	struct run run = FLOW_START(RESUMABLE, ":::", "a", "b");

	await_lines("on", 1);
	kill(run.pid, SIGTERM);
	run_wait(&run);
	assert_contains(table("r.csv"), "2,-1,T,local,stopped,b,\"b\n.\",");
	assert_status(RUN("sh", "-c", "touch mended; printf '2,0,0.100,local,,b,\"cut' >> r.csv"),
		      0);
	assert_status(FLOW(RESUMABLE, ":::", "b", "a", "c"), 0);
	cr_assert_str_eq(table("r.csv"), HEADER("V1") "1,0,T,local,,a,\"a\n.\",\n"
						      "2,0,T,local,,b,\"b\n.\",\n"
						      "3,0,T,local,,c,\"c\n.\",\n");
	assert_refused(FLOW(RESUMABLE, ":::", "a", ":::", "b"), "other columns");
	cr_assert_eq(count_lines("r.csv"), 1 + 6);
}

Test(results, job_whose_row_cannot_be_written_is_not_recorded)
{
	const char *script =
		"trap '' XFSZ; ulimit -f 8; exec \"$0\" run --journal=j --results=r.csv "
		"::: 'seq 5000'";

	assert_refused(RUN("sh", "-c", script, PROGRAM), "r.csv: cannot write: File too large");
	cr_assert_eq(count_lines("j"), 1);
}
