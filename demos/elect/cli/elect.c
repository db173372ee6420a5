/* The command that runs one election. */
#include "cli/commands.h"
#include "cli/recording.h"
#include "cli/setup.h"
#include "common/clock.h"
#include "common/json.h"
#include "common/program.h"
#include "common/progress.h"

#define INSTANT_RUN 100000 /* messages */

/* Pictures of an anonymous network need no run, so beside them only an instant one is made. */
static bool skips_run(const struct request *request, struct election election)
{
	const struct engine_flags *flags = &request->engine;
	bool needs_run = !is_anonymous(request->algorithm) || request->algorithm->any_leader ||
			 request->diagram || request->log || request->states ||
			 request->max_delay || flags->json || flags->budget || flags->pool.trace ||
			 flags->pool.stats;

	election.budget = INSTANT_RUN;
	return (request->network_picture || request->view_picture) && !needs_run &&
	       !election_admit(&election, &(struct problem){0});
}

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

	bool runs = !skips_run(&request, setup.election);
	FILE *text = request.stdout_taken ? stderr : stdout;
	struct report report = {
		.election = &setup.election,
		.outcome = &outcome,
		.judgement = &judgement,
		.network_name = setup.network_name,
		.graph = request.graph ? &setup.graph : NULL,
		.engine = engine_names[request.engine.kind],
	};

	if (runs && !election_admit(&setup.election, &problem))
		fail("%s", problem.text);
	recording_start(&recording, &request, &setup.election);
	if (runs) {
		struct engine engine = engine_start(&request.engine, setup.network.n);
		double start = clock_seconds();

		progress_begin(request.algorithm->name, setup.election.forecast);
		if (!election_run(&setup.election, &engine, &outcome, &problem))
			fail("%s", problem.text);
		progress_end();
		report.seconds = clock_seconds() - start;
		judge(&setup.election, &outcome, &judgement);
		recording_finish(&recording, &report, text);
		print_result(&request, &report, engine.pool, text);
	} else {
		foresee(&setup.election, &outcome, &judgement);
		recording_finish(&recording, &report, text);
		notice("drawn from the network alone; to run the election too, give a --budget");
	}

	int status = !runs || judgement.success ? STATUS_DONE : STATUS_BAD_NEWS;

	judgement_free(&judgement);
	outcome_free(&outcome);
	setup_free(&setup);
	request_free(&request);
	return status;
}
