#include "flow/remote/errand.h"

#include <stdlib.h>

#include "common/alloc.h"

static void append(struct errand_list *list, struct errand *errand)
{
	errand->next = NULL;
	*(list->first ? &list->last->next : &list->first) = errand;
	list->last = errand;
}

static void take_out(struct errand_list *list, const struct errand *errand)
{
	struct errand *before = NULL;

	for (struct errand *at = list->first; at != errand; at = at->next)
		before = at;
	*(before ? &before->next : &list->first) = errand->next;
	if (list->last == errand)
		list->last = before;
}

static struct errand *find_in(const struct errand_list *list, uint32_t id)
{
	struct errand *errand = list->first;

	while (errand && errand->id != id)
		errand = errand->next;
	return errand;
}

struct errand *errands_add(struct errands *errands, uint32_t id)
{
	struct errand *errand = xcalloc(1, sizeof(*errand));

	errand->id = id;
	append(&errands->held, errand);
	return errand;
}

struct errand *errands_find(const struct errands *errands, uint32_t id)
{
	struct errand *errand = find_in(&errands->held, id);

	return errand ? errand : find_in(&errands->returning, id);
}

void errands_begin_return(struct errands *errands, struct errand *errand, struct verdict verdict)
{
	size_t outputs = verdict_is_success(verdict) ? errand->order.files[RETURN].count : 0;

	take_out(&errands->held, errand);
	append(&errands->returning, errand);
	errand->stage = RETURNING;
	errand->note.verdict = verdict;
	parcel_free(&errand->parcel);
	errand->parcel = parcel_create(STREAMS + outputs);
}

void errands_remove(struct errands *errands, struct errand *errand)
{
	take_out(errand->stage == RETURNING ? &errands->returning : &errands->held, errand);
}

void errand_free(struct errand *errand)
{
	for (int i = 0; i < STREAMS; i++)
		spool_free(&errand->process.streams[i]);
	for (int way = 0; way < DIRECTIONS; way++)
		free(errand->stamps[way]);
	order_free(&errand->order);
	parcel_free(&errand->parcel);
	free(errand->folder);
	free(errand);
}

struct errand *errands_any(const struct errands *errands)
{
	return errands->held.first ? errands->held.first : errands->returning.first;
}
