#include <string.h>
#include <zlib.h>

#include "common/alloc.h"
#include "exercise.h"
#include "flow/run/journal.h"

struct sightings {
	struct job_key wanted;
	size_t successes, matches;
};

static void note_success(const struct journal_record *record, void *context)
{
	const struct job_key *key = &record->key;
	struct sightings *seen = context;

	REQUIRE(key->number > 0);
	seen->successes += strcmp(record->result, JOURNAL_OK) == 0;
	seen->matches += record->sequence == key->number && key->number == seen->wanted.number &&
			 strcmp(key->id, seen->wanted.id) == 0 &&
			 strcmp(key->item, seen->wanted.item) == 0 &&
			 strcmp(key->command, seen->wanted.command) == 0;
}

/* Scan the bytes, a newline and `ending`. */
static struct sightings scan(const void *bytes, size_t size, const char *ending,
			     struct job_key wanted)
{
	struct sightings seen = {.wanted = wanted};
	FILE *stream = fmemopen(NULL, size + strlen(ending) + 2, "w+");

	REQUIRE(stream);
	fwrite(bytes, 1, size, stream);
	fprintf(stream, "\n%s", ending);
	rewind(stream);
	journal_scan(stream, note_success, &seen);
	REQUIRE(feof(stream));
	fclose(stream);
	return seen;
}

size_t exercise_journal(const uint8_t *bytes, size_t size)
{
	char *text = xstrndup((const char *)bytes, size);
	size_t length = strlen(text);
	struct job_key key = {text + length / 2, text, text + length / 3, size + 1};
	char *record =
		journal_format(&(struct journal_record){JOURNAL_OK, 1, text, key, key.number});

	/* No damage may hide a later record, and any text must come back as it was. */
	struct sightings seen = scan(bytes, size, record, key);

	REQUIRE(seen.matches == 1);

	/* A fuzzer cannot guess a checksum, so give it one to reach the fields. */
	char *vouched = xasprintf("%08lx\t%s", crc32_z(0, (const Bytef *)text, length), text);

	scan(vouched, strlen(vouched), "", key);
	free(vouched);
	free(record);
	free(text);
	return seen.successes - 1;
}
