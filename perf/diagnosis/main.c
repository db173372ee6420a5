/* How often wpool_report() names the cause that was planted. */
#include "harness.h"
#include "planted.h"
#include "report/figures.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct request {
	unsigned workers;
	bool record, show;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;
	if (key == 'w')
		request->workers = (unsigned)strtoul(arg, NULL, 10);
	request->record |= key == 'R';
	request->show |= key == 's';
	return key == 'w' || key == 'R' || key == 's' ? 0 : ARGP_ERR_UNKNOWN;
}

static void print_field(const char *name, uint64_t value)
{
	if (value)
		printf(" .%s = %" PRIu64 ",", name, value);
}

#define FIELD(name) print_field(#name, figures.name)

/* As a row of the table in tests/lib/inside/diagnosis.c. */
static void print_figures(const wpool *pool, const struct planted *program)
{
	struct wp_figures figures;
	wp_figures_read(pool, &figures);
	printf("{\"%s\", %s, {", program->name, program->cause);
	FIELD(workers), FIELD(cpus), FIELD(is_static), FIELD(has_master), FIELD(spares),
		FIELD(threads);
	FIELD(had_crew), FIELD(had_nested_crew), FIELD(quiet_ns);
	FIELD(busiest_ns), FIELD(gaps_ns), FIELD(ready_ns);
	FIELD(pool.elapsed_ns), FIELD(pool.serial_stage_ns);
	FIELD(guests.working_ns), FIELD(guests.waiting_ns), FIELD(guests.cpu_ns);
	FIELD(trace.span[WP_SPAN_FLOOR]), FIELD(trace.span[WP_SPAN_TIMED]),
		FIELD(trace.totals.overhead), FIELD(trace.serial), FIELD(trace.handovers),
		FIELD(trace.without_worker);
	printf(" .all_workers = {");
#define WORKERS(name) print_field(#name, figures.all_workers.name)
	WORKERS(tasks_run), WORKERS(tasks_addressed), WORKERS(tasks_dependent), WORKERS(times_idle),
		WORKERS(cpu_ns);
	WORKERS(working_ns), WORKERS(searching_ns), WORKERS(waiting_ns), WORKERS(blocked_ns);
	WORKERS(lock_wait_ns), WORKERS(longest_run_ns), WORKERS(forks_taken), WORKERS(forks_helped);
	puts("}}},");
}

static bool is_named(const struct planted *program, const struct request *request)
{
	wpool *pool;
	wpool_group *group;
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = request->workers;
	options.topology = program->topology;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	if (!out || wpool_create(&pool, &options) || wpool_group_create(&group, pool, NULL) ||
	    program->run(pool, group) || wpool_group_destroy(group) || wpool_report(pool, out))
		errx(1, "%s failed", program->name);
	if (request->record)
		print_figures(pool, program);
	wpool_destroy(pool);
	fclose(out);
	bool named = strstr(text, program->words) != NULL;
	if (request->show)
		puts(text);
	free(text);
	return named;
}

int main(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{"workers", 'w', "N", 0, "Workers in each pool (default: one for each CPU)", 0},
		{"show", 's', NULL, 0, "Print each report", 0},
		{"record", 'R', NULL, 0, "Print each run's figures, as C for the tests", 0},
		{0}};
	struct request request = {0};
	perf_harness harness;
	perf_init(&harness, argc, argv, &(struct argp){.options = options, .parser = parse_option},
		  &request);
	unsigned runs = harness.quick ? 1 : 4 * harness.rounds;
	for (const struct planted *program = planted; program->name; program++) {
		if (!perf_selected(&harness, program->name))
			continue;
		unsigned named = 0;
		for (unsigned run = 0; run < runs; run++)
			named += is_named(program, &request);
		harness.compared++;
		perf_target(&harness, program->name, (double)named / runs, PERF_AT_LEAST, 0.9);
	}
	return perf_finish(&harness);
}
