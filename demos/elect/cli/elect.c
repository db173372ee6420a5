/* The command that runs one election. */
#include "cli/commands.h"
#include "cli/recording.h"
#include "cli/setup.h"
#include "common/clock.h"
#include "common/json.h"
#include "common/program.h"
#include "common/progress.h"

static void print_result(const struct request *request, const struct report *report, wpool *pool,
			 FILE *text)
{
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
	struct recording recording;
	struct outcome outcome;
	struct judgement judgement;
	struct problem problem;

	parse_command_line(argc, argv, &request);
	setup_build(&setup, &request);
	if (!election_admit(&setup.election, &problem))
		fail("%s", problem.text);
	recording_start(&recording, &request, &setup.election);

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
	FILE *text = request.stdout_taken ? stderr : stdout;

	judge(&setup.election, &outcome, &judgement);
	recording_finish(&recording, &report, text);
	print_result(&request, &report, engine.pool, text);

	int status = judgement.success ? STATUS_DONE : STATUS_BAD_NEWS;

	judgement_free(&judgement);
	outcome_free(&outcome);
	setup_free(&setup);
	request_free(&request);
	return status;
}
