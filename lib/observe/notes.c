#include "observe/notes.h"

enum {
	SHARDS = 1 << WP_NOTE_SHARD_BITS,
	FIRST_NOTES = 16
};

struct wp_keyed_note {
	uintptr_t key;
	struct wp_note note;
};

static uint64_t hash_key(uintptr_t key)
{
	return key * UINT64_C(0x9e3779b97f4a7c15);
}

static struct wp_note_shard *lock_shard(struct wp_notes *notes, uintptr_t key)
{
	struct wp_note_shard *shard = &notes->shards[hash_key(key) >> (64 - WP_NOTE_SHARD_BITS)];
	wp_lock(&shard->lock);
	return shard;
}

/* The key's entry, or the free one where it belongs. */
static struct wp_keyed_note *probe_for(struct wp_keyed_note *entries, size_t capacity,
				       uintptr_t key)
{
	size_t place = (size_t)(hash_key(key) >> 28) & (capacity - 1);
	while (entries[place].key != 0 && entries[place].key != key)
		place = (place + 1) & (capacity - 1);
	return &entries[place];
}

static struct wp_note *find_note(struct wp_note_shard *shard, uintptr_t key)
{
	struct wp_keyed_note *entry =
		shard->entries ? probe_for(shard->entries, shard->capacity, key) : NULL;
	return entry && entry->key == key ? &entry->note : NULL;
}

static bool grow_shard(struct wp_note_shard *shard)
{
	size_t capacity = shard->capacity ? 2 * shard->capacity : FIRST_NOTES;
	struct wp_keyed_note *old = shard->entries;
	struct wp_keyed_note *entries = wp_allocate_lines(shard->memory, capacity, sizeof *old);
	if (!entries)
		return false;
	for (size_t i = 0; old && i < shard->capacity; i++)
		if (old[i].key != 0)
			*probe_for(entries, capacity, old[i].key) = old[i];
	wp_release_lines(shard->memory, old, shard->capacity, sizeof *old);
	shard->entries = entries;
	shard->capacity = capacity;
	return true;
}

static struct wp_note *find_or_add_note(struct wp_note_shard *shard, uintptr_t key)
{
	struct wp_note *note = find_note(shard, key);
	if (note || !shard->memory)
		return note;
	if ((!shard->entries || shard->count >= shard->capacity / 4 * 3) && !grow_shard(shard))
		return NULL;
	struct wp_keyed_note *entry = probe_for(shard->entries, shard->capacity, key);
	entry->key = key;
	shard->count++;
	return &entry->note;
}

void wp_notes_open(struct wp_notes *notes, const struct wp_memory *memory)
{
	for (struct wp_note_shard *shard = notes->shards; shard < notes->shards + SHARDS; shard++) {
		wp_lock(&shard->lock);
		shard->memory = memory;
		wp_unlock(&shard->lock);
	}
}

void wp_notes_close(struct wp_notes *notes)
{
	for (struct wp_note_shard *shard = notes->shards; shard < notes->shards + SHARDS; shard++) {
		wp_lock(&shard->lock);
		if (shard->entries)
			wp_release_lines(shard->memory, shard->entries, shard->capacity,
					 sizeof *shard->entries);
		shard->memory = NULL;
		shard->entries = NULL;
		shard->count = shard->capacity = 0;
		wp_unlock(&shard->lock);
	}
}

static struct wp_note copy_note(struct wp_notes *notes, uintptr_t key, bool clears)
{
	struct wp_note_shard *shard = lock_shard(notes, key);
	struct wp_note copy = {0}, *note = find_note(shard, key);
	if (note)
		copy = *note;
	if (note && clears)
		*note = (struct wp_note){0};
	wp_unlock(&shard->lock);
	return copy;
}

struct wp_note wp_notes_read(struct wp_notes *notes, uintptr_t key)
{
	return copy_note(notes, key, false);
}

struct wp_note wp_notes_take(struct wp_notes *notes, uintptr_t key)
{
	return copy_note(notes, key, true);
}

void wp_notes_write(struct wp_notes *notes, uintptr_t key, const struct wp_note *note)
{
	struct wp_note_shard *shard = lock_shard(notes, key);
	struct wp_note *kept = find_or_add_note(shard, key);
	if (kept)
		*kept = *note;
	wp_unlock(&shard->lock);
}

void wp_notes_join(struct wp_notes *notes, uintptr_t key, const struct wp_path *path)
{
	struct wp_note_shard *shard = lock_shard(notes, key);
	struct wp_note *kept = find_or_add_note(shard, key);
	if (kept)
		wp_path_join(&kept->path, path, WP_CERTAIN);
	wp_unlock(&shard->lock);
}
