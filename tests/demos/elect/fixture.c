#include "fixture.h"

#include <string.h>

#include "common/random.h"

static wpool *start_pool(const wpool_options *options)
{
	wpool *pool = NULL;

	cr_assert_eq(wpool_create(&pool, options), 0);
	return pool;
}

struct engine thread_engine(uint32_t most_processes)
{
	wpool_options options = WPOOL_OPTIONS_INIT;

	engine_prepare_threads(&options, most_processes);
	return (struct engine){start_pool(&options), drive_on_threads};
}

struct engine pool_engine(unsigned workers, wpool_topology topology)
{
	wpool_options options = WPOOL_OPTIONS_INIT;

	options.workers = workers;
	options.topology = topology;
	return (struct engine){start_pool(&options), drive_on_pool};
}

struct election election_on(const struct algorithm *algorithm, const struct network *network,
			    const uint64_t *uids)
{
	return (struct election){
		.algorithm = algorithm,
		.network = network,
		.uids = uids,
		.budget = INT64_MAX,
		.seed = 1,
	};
}

struct network paired_network(const char *text)
{
	struct network network;
	struct problem problem;

	cr_assert(network_parse(&network, text, &problem) && network_pair_ports(&network, &problem),
		  "%s", problem.text);
	return network;
}

struct result hold(struct election *election, const struct engine *engine)
{
	struct result result;
	struct problem problem;

	cr_assert(election_admit(election, &problem) &&
			  election_run(election, engine, &result.outcome, &problem),
		  "%s", problem.text);
	judge(election, &result.outcome, &result.judgement);
	return result;
}

void result_free(struct result *result)
{
	judgement_free(&result->judgement);
	outcome_free(&result->outcome);
}

void assert_passed(const struct election *election, const struct result *result)
{
	cr_assert_eq(result->judgement.finding_count, 0, "%s on %u: %s", election->algorithm->name,
		     election->network->n, result->judgement.findings[0]);
}

int first_with(const struct election *election, const struct result *result, enum verdict verdict)
{
	for (uint32_t v = 0; v < election->network->n; v++)
		if (result->outcome.verdicts[v] == verdict)
			return (int)v;
	return -1;
}

static void digest_event(void *data, const struct event *event)
{
	const uint64_t fields[] = {event->kind,     event->round, event->position, event->verdict,
				   event->receiver, event->port,  event->fate,     event->arrival};
	uint64_t *digest = data;

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		*digest = random_stream(*digest, fields[i]);
	for (const char *at = event->text; at && *at; at++)
		*digest = random_stream(*digest, (unsigned char)*at);
}

void digest_events(struct election *election, uint64_t *digest)
{
	*digest = 0;
	election->observer = (struct observer){digest_event, digest};
}

size_t occurrences(const char *text, const char *words)
{
	size_t count = 0;

	for (; (text = strstr(text, words)); text++)
		count++;
	return count;
}
