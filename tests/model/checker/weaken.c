#include "weaken.h"

#include "engine.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
extern struct model_site *__start_model_sites[], *__stop_model_sites[];

struct weakening {
	const char *loses;
	int order, failure_order;
};

static bool is(const struct model_site *site, const char *operation)
{
	return strcmp(site->operation, operation) == 0;
}

/* Returns how many: at most 3. */
static int weakenings_of(const struct model_site *site, struct weakening *found)
{
	int count = 0, failure = site->failure_order;
	if (site->order == __ATOMIC_RELAXED)
		return 0;
	if (is(site, "fence") || is(site, "barrier")) {
		found[count++] = (struct weakening){"all", __ATOMIC_RELAXED, failure};
	} else if (site->order == __ATOMIC_SEQ_CST) {
		int order = is(site, "load")    ? __ATOMIC_ACQUIRE
			    : is(site, "store") ? __ATOMIC_RELEASE
						: __ATOMIC_ACQ_REL;
		found[count++] = (struct weakening){"seq_cst", order, failure};
	} else if (site->order == __ATOMIC_ACQ_REL) {
		found[count++] = (struct weakening){"acquire", __ATOMIC_RELEASE, __ATOMIC_RELAXED};
		found[count++] = (struct weakening){"release", __ATOMIC_ACQUIRE, failure};
	} else {
		const char *loses = site->order == __ATOMIC_RELEASE ? "release" : "acquire";
		found[count++] = (struct weakening){loses, __ATOMIC_RELAXED, __ATOMIC_RELAXED};
	}
	if (failure != __ATOMIC_RELAXED)
		found[count++] = (struct weakening){"on-failure", site->order, __ATOMIC_RELAXED};
	return count;
}

/* Lists every weakening if the pattern is NULL. */
static bool visit(const char *pattern)
{
	bool matched = false;
	for (struct model_site **entry = __start_model_sites; entry < __stop_model_sites; entry++) {
		struct model_site *site = *entry;
		struct weakening found[3];
		for (int i = 0, count = weakenings_of(site, found); i < count; i++) {
			char name[256];
			snprintf(name, sizeof name, "%s:%d:%s:%s:%s", basename(site->file),
				 site->line, site->function, site->operation, found[i].loses);
			if (!pattern) {
				puts(name);
			} else if (fnmatch(pattern, name, 0) == 0) {
				site->order = found[i].order;
				site->failure_order = found[i].failure_order;
				site->weakened = matched = true;
			}
		}
	}
	return matched;
}

void model_list_weakenings(void)
{
	visit(NULL);
}

bool model_weaken(const char *pattern)
{
	return visit(pattern);
}
