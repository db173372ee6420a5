#include "patterns/worklist/bridge.h"

#include "patterns/worklist/list.h"

void wpool_bridge_attach(wpool_worklist *list, struct wpool_bridge *bridge)
{
	list->bridge = bridge;
	list->owners = bridge->owners;
	list->first_owner = bridge->first_owner;
}

int wpool_bridge_deliver(wpool_worklist *list, const struct wpool_batch *batch)
{
	return wp_list_add(list, batch);
}

int64_t wpool_bridge_level(const wpool_worklist *list)
{
	return wp_list_level(list, WPOOL_ANY_WORKER);
}
