/* One group of each kind, for calls that must work in all. */
#ifndef TESTS_GROUPS_H
#define TESTS_GROUPS_H

#include "support/pools.h"

enum {
	GROUP_KINDS = 8
};

static inline wpool_group_options group_kind(int kind)
{
	static const wpool_group_options kinds[GROUP_KINDS] = {
		{0},
		{.priority = WPOOL_PRIORITY_HIGH},
		{.priority = WPOOL_PRIORITY_LOW},
		{.max_running = 1},
		{.max_running = 2, .priority = WPOOL_PRIORITY_HIGH, .collect = true},
		{.joinable = true},
		{.collect = true},
		{.max_queued = 1000, .keep_going = true},
	};
	wpool_group_options options = kinds[kind];
	options.size = sizeof options;
	return options;
}

#endif
