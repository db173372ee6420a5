/*
 * What a journal says of a list's jobs: which are done, and what their numbers are. A number is
 * often part of a result's name, so a job keeps its own, and no other job of its template gets it.
 */
#include <string.h>

#include "flow/run/journal.h"

static struct tally_key key_of(const struct job_key *key)
{
	return KEY(key->number, key->id, key->item, key->command);
}

static void take_number(struct past *past, size_t sequence)
{
	*tally_at(&past->tally, KEY(sequence, "taken")) = 1;
	if (sequence > past->highest)
		past->highest = sequence;
}

/* A job's entry is twice its number, plus 1 if it is done. */
void past_note(const struct journal_record *record, void *context)
{
	struct past *past = context;
	bool done = strcmp(record->result, JOURNAL_OK) == 0;
	size_t *entry = tally_at(&past->tally, key_of(&record->key));

	*entry = (record->sequence ? 2 * record->sequence + *entry % 2 : *entry) | done;
	past->has_successes |= done;
	if (record->sequence && done)
		*tally_at(&past->tally, KEY(record->sequence, "done")) = 1;
	if (record->sequence &&
	    (past->form ? !strcmp(record->key.command, past->form->text) : !*record->key.item))
		take_number(past, record->sequence);
}

bool past_has_success(const struct past *past, size_t sequence)
{
	return tally_get(&past->tally, KEY(sequence, "done"));
}

bool past_recall(struct past *past, struct job_text *text, struct journal *journal)
{
	size_t entry = tally_get(&past->tally, key_of(&text->key));

	if (entry / 2) {
		text->sequence = entry / 2;
		return entry % 2;
	}
	if (tally_get(&past->tally, KEY(text->sequence, "taken")))
		text->sequence = past->highest + 1;
	take_number(past, text->sequence);
	/* Even a job that never ends may leave files under its number. */
	if (past->form && past->form->uses_number)
		journal_append(journal, &(struct journal_record){JOURNAL_NUMBERED, 0, "", text->key,
								 text->sequence});
	return entry % 2;
}
