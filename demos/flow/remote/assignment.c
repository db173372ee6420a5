#include "flow/remote/assignment.h"

#include <stdlib.h>

#include "common/alloc.h"

static void append(struct assignment_list *list, struct assignment *assignment)
{
	assignment->next = NULL;
	*(list->first ? &list->last->next : &list->first) = assignment;
	list->last = assignment;
}

static void take_out(struct assignment_list *list, const struct assignment *assignment)
{
	struct assignment *before = NULL;

	for (struct assignment *at = list->first; at != assignment; at = at->next)
		before = at;
	*(before ? &before->next : &list->first) = assignment->next;
	if (list->last == assignment)
		list->last = before;
}

static struct assignment *find_in(const struct assignment_list *list, uint32_t id)
{
	struct assignment *assignment = list->first;

	while (assignment && assignment->id != id)
		assignment = assignment->next;
	return assignment;
}

struct assignment *assignments_add(struct assignments *assignments, uint32_t id)
{
	struct assignment *assignment = xcalloc(1, sizeof(*assignment));

	assignment->id = id;
	append(&assignments->held, assignment);
	return assignment;
}

struct assignment *assignments_find(const struct assignments *assignments, uint32_t id)
{
	struct assignment *assignment = find_in(&assignments->held, id);

	return assignment ? assignment : find_in(&assignments->returning, id);
}

void assignments_begin_return(struct assignments *assignments, struct assignment *assignment,
			      struct verdict verdict)
{
	size_t outputs = verdict_is_success(verdict) ? assignment->order.files[RETURN].count : 0;

	take_out(&assignments->held, assignment);
	append(&assignments->returning, assignment);
	assignment->stage = RETURNING;
	assignment->note.verdict = verdict;
	bundle_free(&assignment->bundle);
	assignment->bundle = bundle_create(STREAMS + outputs);
}

void assignments_remove(struct assignments *assignments, struct assignment *assignment)
{
	take_out(assignment->stage == RETURNING ? &assignments->returning : &assignments->held,
		 assignment);
}

void assignment_free(struct assignment *assignment)
{
	for (int i = 0; i < STREAMS; i++)
		spool_free(&assignment->process.streams[i]);
	for (int way = 0; way < DIRECTIONS; way++)
		free(assignment->stamps[way]);
	order_free(&assignment->order);
	bundle_free(&assignment->bundle);
	free(assignment->folder);
	free(assignment);
}

struct assignment *assignments_any(const struct assignments *assignments)
{
	return assignments->held.first ? assignments->held.first : assignments->returning.first;
}
