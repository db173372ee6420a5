/* Rosters and invitations: a queue that holds work is listed, however it races with unlisting. */
#include "meeting.h"

#include "queues/invitations.h"

struct board {
	struct wp_roster_word word;
	struct wp_invitations lists[2];
	struct wp_roster roster;
	unsigned accepted;
};

static void *accept_and_unlist(void *arg)
{
	struct board *board = arg;
	for (int i = 0; i < 3; i++) {
		struct wp_invitations *list = &board->lists[model_choose(2)];
		struct wp_task task;
		if (wp_invitations_accept(list, model_choose(2), &task))
			board->accepted++;
		else
			wp_invitations_unlist_if_empty(list);
	}
	return NULL;
}

/* The invitation moves between two lists, as its group's submitters change. */
MODEL_SCENARIO(roster_lists_each_place_of_an_invitation, 4000)
{
	struct board board = {.roster = {.size = 2, .words = &board.word}};
	for (unsigned i = 0; i < 2; i++) {
		wp_list_init(&board.lists[i].all);
		board.lists[i].listing = (struct wp_listing){.roster = &board.roster, .number = i};
	}
	struct wp_invitation invitation = {0};
	unsigned worker = model_start(accept_and_unlist, &board), places = 0;
	for (int i = 0; i < 3; i++) {
		wp_invitation_post(&invitation, &board.lists[model_choose(2)]);
		places += 1 - wp_invitation_withdraw(&invitation, model_choose(2));
	}
	model_join(worker);
	unsigned in_listed = 0;
	for (unsigned i = 0; (i = wp_roster_next(&board.roster, i, 2)) < 2; i++)
		in_listed += wp_invitations_places(&board.lists[i]);
	model_expect(wp_roster_count(&board.roster) == (wp_roster_next(&board.roster, 0, 2) < 2));
	model_expect(in_listed == places - board.accepted);
}

/* Between the meetings the queues are empty, and the workers unlist them as new tasks come. */
MODEL_SCENARIO(roster_strands_no_task_of_any_lane, 2000)
{
	wpool *pool = start_pool(choose_options(2));
	wpool_group *groups[2];
	for (int i = 0; i < 2; i++) {
		wpool_group_options options = choose_group_options();
		groups[i] = start_group(pool, &options);
	}
	for (int round = 0; round < 3; round++) {
		struct meeting meeting = {.size = 1 + model_choose(2)};
		for (unsigned i = 0; i < meeting.size; i++) {
			model_dawdle();
			submit_to(groups[model_choose(2)], WPOOL_ANY_WORKER, attend, &meeting);
		}
		for (int i = 0; i < 2; i++)
			model_expect(wpool_group_wait(groups[i]) == 0);
	}
	for (int i = 0; i < 2; i++)
		end_group(groups[i]);
	end_pool(pool);
}
