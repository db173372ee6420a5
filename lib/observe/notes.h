/*
 * What a trace remembers about objects that have no room for it: futures, forks, outside threads
 * and labels. It is a hash table by address, so it grows with the objects that exist at one time.
 * Any thread may call. While it is closed it keeps nothing.
 */
#ifndef WP_OBSERVE_NOTES_H
#define WP_OBSERVE_NOTES_H

#include "observe/path.h"
#include "os/lock.h"
#include "os/memory.h"

#include <workpool/trace.h>

struct wp_note {
	union {
		struct wp_path path;
		char label[WPOOL_MAX_LABEL + 1];
	};
	uint64_t word; /* its writer's own */
};

enum {
	WP_NOTE_SHARD_BITS = 4
};

/* It starts as zero, and closed. */
struct wp_notes {
	struct wp_note_shard {
		alignas(WP_CACHE_LINE) struct wp_lock lock;
		const struct wp_memory *memory; /* NULL while it is closed */
		struct wp_keyed_note *entries;
		size_t count, capacity;
	} shards[1 << WP_NOTE_SHARD_BITS];
};

void wp_notes_open(struct wp_notes *notes, const struct wp_memory *memory);
void wp_notes_close(struct wp_notes *notes);

/* No key is 0. Both give a zeroed note if there is none, and the second leaves a zeroed one. */
struct wp_note wp_notes_read(struct wp_notes *notes, uintptr_t key);
struct wp_note wp_notes_take(struct wp_notes *notes, uintptr_t key);

/* Without memory these two do nothing, and the path is then as unknown as one before the trace. */
void wp_notes_write(struct wp_notes *notes, uintptr_t key, const struct wp_note *note);
void wp_notes_join(struct wp_notes *notes, uintptr_t key, const struct wp_path *path);

#endif
