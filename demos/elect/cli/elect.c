/* The command that runs one election. */
#include "cli/commands.h"
#include "cli/setup.h"
#include "common/clock.h"
#include "common/json.h"
#include "common/output.h"
#include "common/program.h"
#include "common/progress.h"
#include "show/diagram.h"
#include "show/log.h"

struct recorders {
	FILE *log;
	bool drawing;
	struct diagram diagram;
};

static void record(void *data, const struct event *event)
{
	struct recorders *recorders = data;

	if (recorders->log)
		log_event(recorders->log, event);
	if (recorders->drawing)
		diagram_add(&recorders->diagram, event);
}

static void start_recording(struct recorders *recorders, const struct request *request,
			    struct election *election)
{
	if (request->diagram && election->network->n > DIAGRAM_MAX_PROCESSES)
		fail("--diagram has room for %d processes, and there are %u; --log has no limit",
		     DIAGRAM_MAX_PROCESSES, election->network->n);
	recorders->drawing = request->diagram != NULL;
	if (request->log)
		recorders->log = output_open(request->log);
	if (request->log || request->diagram)
		election->observer = (struct observer){record, recorders};
}

static void finish_recording(struct recorders *recorders, const struct request *request,
			     const struct report *report)
{
	if (recorders->log)
		output_close(recorders->log);
	if (!recorders->drawing)
		return;

	FILE *svg = output_open(request->diagram);

	diagram_write(svg, &recorders->diagram, report);
	output_close(svg);
	if (recorders->diagram.cut_short)
		notice("the diagram shows the start of the run, up to its limit of %d busy "
		       "rounds or %d messages; --log has no limit",
		       DIAGRAM_MAX_ROUNDS, DIAGRAM_MAX_MESSAGES);
	diagram_free(&recorders->diagram);
}

static void print_result(const struct request *request, const struct report *report, wpool *pool)
{
	bool stdout_taken = output_is_stdout(request->log) || output_is_stdout(request->diagram);
	FILE *text = stdout_taken ? stderr : stdout;
	json_t *json = request->engine.json ? report_json(report) : NULL;

	if (!json)
		report_print(text, report);
	pool_finish(pool, &request->engine.pool, json, text);
	if (json)
		json_print(stdout, json);
}

int elect_command(int argc, char **argv)
{
	struct request request = {0};
	struct setup setup;
	struct recorders recorders = {0};
	struct outcome outcome;
	struct judgement judgement;
	struct problem problem;

	parse_command_line(argc, argv, &request);
	setup_build(&setup, &request);
	if (!election_admit(&setup.election, &problem))
		fail("%s", problem.text);
	start_recording(&recorders, &request, &setup.election);

	struct engine engine = engine_start(&request.engine, setup.network.n);
	double start = clock_seconds();

	progress_begin(request.algorithm->name, setup.election.forecast);
	if (!election_run(&setup.election, &engine, &outcome, &problem))
		fail("%s", problem.text);
	progress_end();

	struct report report = {
		.election = &setup.election,
		.outcome = &outcome,
		.judgement = &judgement,
		.network_name = setup.network_name,
		.graph = request.graph ? &setup.graph : NULL,
		.engine = engine_names[request.engine.kind],
		.seconds = clock_seconds() - start,
	};

	judge(&setup.election, &outcome, &judgement);
	finish_recording(&recorders, &request, &report);
	print_result(&request, &report, engine.pool);

	int status = judgement.success ? STATUS_DONE : STATUS_BAD_NEWS;

	judgement_free(&judgement);
	outcome_free(&outcome);
	setup_free(&setup);
	request_free(&request);
	return status;
}
