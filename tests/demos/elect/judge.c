/* The check must catch algorithms that are wrong, and the budget those that never end. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "support/run.h"

static struct engine engine;
static struct network ring, path;
static const uint64_t uids[] = {3, 7, 2};

static void set_up(void)
{
	engine = thread_engine(3);
	network_ring(&ring, 3, RING_TWO_WAY);
	path = paired_network("1 / 0 2 / 1");
}

static void tear_down(void)
{
	network_free(&ring);
	network_free(&path);
	wpool_destroy(engine.pool);
}

TestSuite(judge, .timeout = 240, .init = set_up, .fini = tear_down);

static struct election election_of(const struct algorithm *algorithm)
{
	return is_anonymous(algorithm) ? election_on(algorithm, &path, NULL)
				       : election_on(algorithm, &ring, uids);
}

/* With no words, expect the algorithm to pass. */
static void expect_finding(const struct algorithm *algorithm, const char *words)
{
	struct election election = election_of(algorithm);
	struct result result = hold(&election, &engine);

	cr_assert_eq(result.judgement.success, words == NULL);
	if (words)
		assert_contains(result.judgement.findings[0], words);
	result_free(&result);
}

static void expect_stop(const struct algorithm *algorithm, uint64_t max_delay)
{
	struct election election = election_of(algorithm);
	struct outcome outcome;
	struct problem problem;

	election.budget = 3000;
	election.max_delay = max_delay;
	cr_assert(election_admit(&election, &problem));
	cr_assert_not(election_run(&election, &engine, &outcome, &problem));
	assert_contains(problem.text, "budget of 3000");
}

static void declare_at_once(struct process *self, void *state)
{
	(void)state;
	process_declare_leader(self);
}

static void pass_on(struct process *self, void *state, const struct inbox *inbox)
{
	(void)state;
	process_send(self, NEXT, inbox->letters[0].token);
}

static void ignore(struct process *self, void *state, const struct inbox *inbox)
{
	(void)self, (void)state, (void)inbox;
}

static void doze(struct process *self, void *state)
{
	(void)state;
	process_set_alarm(self, 1);
}

static void doze_again(struct process *self, void *state, const struct inbox *inbox)
{
	(void)inbox;
	doze(self, state);
}

Test(judge, finds_the_wrong_leader_none_and_several)
{
	struct algorithm broken = *algorithm_named("lcr");

	broken.rounds.elects = LEAST_UID;
	expect_finding(&broken, "the wrong leader was elected; expected the least UID, 2");
	broken.any_leader = true;
	expect_finding(&broken, NULL);
	broken.rounds.step = ignore;
	expect_finding(&broken, "no leader");
	broken.rounds.start = declare_at_once;
	expect_finding(&broken, "3 leaders");
}

Test(judge, finds_counts_outside_the_bounds)
{
	struct algorithm broken = *algorithm_named("hs");

	broken.rounds.bounds = algorithm_named("lcr")->rounds.bounds;
	expect_finding(&broken, "messages: 23, but the theory says 5 to 6");
}

Test(judge, the_budget_stops_endless_rounds)
{
	struct algorithm broken = *algorithm_named("lcr");

	broken.rounds.step = pass_on;
	expect_stop(&broken, 0);
	expect_stop(&broken, 4);
	broken.rounds.start = doze;
	broken.rounds.step = doze_again;
	expect_stop(&broken, 0);
}

static void greet(struct node *self, void *state)
{
	(void)state;
	node_send(self, 1, "1", 1);
}

static void echo(struct node *self, void *state, unsigned port, const void *message, size_t size)
{
	(void)state;
	node_send(self, port, message, size);
}

static void give_up(struct node *self, void *state)
{
	(void)state;
	node_halt(self, IMPOSSIBLE);
}

static void greet_and_give_up(struct node *self, void *state)
{
	greet(self, state);
	give_up(self, state);
}

/* On a path of three, the middle makes the node on its port 2 the leader. */
static void tell_ports(struct node *self, void *state)
{
	(void)state;
	if (node_degree(self) == 1)
		return;
	node_send(self, 1, "1", 1);
	node_send(self, 2, "2", 1);
	node_halt(self, FOLLOWER);
}

static void lead_if_second(struct node *self, void *state, unsigned port, const void *message,
			   size_t size)
{
	(void)state, (void)port, (void)size;
	node_halt(self, *(const char *)message == '2' ? LEADER : FOLLOWER);
}

static struct algorithm anonymous_with(void (*start)(struct node *self, void *state))
{
	struct algorithm algorithm = *algorithm_named("views");

	algorithm.anonymous.start = start;
	algorithm.anonymous.receive = echo;
	algorithm.anonymous.forecast = NULL;
	algorithm.anonymous.bounds = NULL;
	return algorithm;
}

Test(judge, finds_wrong_verdicts_and_unread_messages)
{
	struct algorithm broken = anonymous_with(give_up);

	expect_finding(&broken, "node 0 ended as 'impossible'; expected 'follower'");
	broken = anonymous_with(greet_and_give_up);
	expect_finding(&broken, "3 messages were never read");
}

Test(judge, an_anonymous_algorithm_may_choose_another_leader_if_it_says_so)
{
	struct algorithm other = anonymous_with(tell_ports);

	other.anonymous.receive = lead_if_second;
	expect_finding(&other, "node 1 ended as 'follower'; expected 'leader'");
	other.any_leader = true;
	expect_finding(&other, NULL);
}

Test(judge, finds_bits_outside_the_bounds)
{
	struct algorithm broken = *algorithm_named("views");

	broken.anonymous.bounds = algorithm_named("one-bit")->anonymous.bounds;
	expect_finding(&broken, "largest message: ");
}

/* Two nodes draw and swap numbers, and the greater leads. */
static void draw_lot(struct node *self, void *state)
{
	uint64_t *lot = state;

	*lot = node_random(self, UINT64_MAX);
	node_send(self, 1, lot, sizeof(*lot));
}

static void compare_lots(struct node *self, void *state, unsigned port, const void *message,
			 size_t size)
{
	(void)port;
	node_halt(self, memcmp(state, message, size) > 0 ? LEADER : FOLLOWER);
}

static uint64_t lot_bits(const void *state)
{
	return bit_length(*(const uint64_t *)state);
}

/* With even odds, by two draws in one step. */
static void lead_by_lot(struct process *self, void *state)
{
	uint64_t first = process_random(self, 2);

	(void)state;
	if (first == process_random(self, 2))
		process_declare_leader(self);
}

Test(judge, lots_elect_among_equal_views_and_follow_the_seed)
{
	const struct algorithm lots = {
		"lots", .state_size = sizeof(uint64_t), .any_leader = true,
		.anonymous = {.start = draw_lot,
			      .receive = compare_lots,
			      .state_bits = lot_bits,
			      .message_bits = algorithm_named("views")->anonymous.message_bits}};
	const struct algorithm tosses = {"tosses", .rounds.start = lead_by_lot};
	struct network pair = paired_network("1 / 0");
	unsigned wins = 0, runs_by_leaders[4] = {0};

	for (uint64_t seed = 1; seed <= 64; seed++) {
		struct election anonymous = election_on(&lots, &pair, NULL),
				named = election_of(&tosses);

		anonymous.seed = named.seed = seed;

		struct result first = hold(&anonymous, &engine), again = hold(&anonymous, &engine);
		struct result tossed = hold(&named, &engine);

		cr_assert(first.judgement.success);
		cr_assert_eq(first.outcome.verdicts[0], again.outcome.verdicts[0]);
		wins += first.outcome.verdicts[0] == LEADER;
		runs_by_leaders[tossed.judgement.leaders]++;
		result_free(&first);
		result_free(&again);
		result_free(&tossed);
	}
	cr_assert(16 < wins && wins < 48);
	for (size_t leaders = 0; leaders < COUNT_OF(runs_by_leaders); leaders++)
		cr_assert_gt(runs_by_leaders[leaders], 0);
	network_free(&pair);
}

Test(judge, the_budget_stops_endless_messages)
{
	struct algorithm broken = anonymous_with(greet);

	expect_stop(&broken, 0);
	expect_stop(&broken, 4);
}
