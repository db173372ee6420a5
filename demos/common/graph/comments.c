/* The comments of an edge list or a table, which may declare something or be no comment at all. */
#include <stdlib.h>

#include "common/graph/names.h"
#include "common/graph/scan.h"

/* KONECT starts with "% sym|asym|bip WEIGHTS", and SNAP with "# Undirected graph: FILE". */
static void read_declaration(struct reader *reader, struct span line)
{
	struct comments *comments = &reader->comments;
	struct span words[2];
	size_t count = split_fields((struct span){line.begin + 1, line.end}, words, 2);

	if (*line.begin == '%' && count >= 1 && count <= 2 &&
	    column_is_called(words[0], "sym|asym|bip")) {
		comments->is_konect = true;
		comments->two_sided = column_is_called(words[0], "bip");
		comments->unweighted = count == 2 && column_is_called(words[1], "unweighted");
		if (!column_is_called(words[0], "asym"))
			reader_declare_undirected(reader);
	} else if (count >= 2 && column_is_called(words[0], "undirected") &&
		   span_starts_with(words[1], "graph")) {
		reader_declare_undirected(reader);
	}
}

void comments_read_declarations(struct reader *reader)
{
	struct span line;

	for (size_t offset = 0; reader_look_ahead(reader, &offset, &line);) {
		if (starts_comment(*line.begin))
			read_declaration(reader, line);
		else if (span_length(line))
			break;
	}
}

void comments_note(struct reader *reader, struct span word, size_t line)
{
	struct comments *comments = &reader->comments;

	if (!comments->words)
		comments->words = names_create();

	uint32_t known = names_count(comments->words);

	if (names_add_text(comments->words, word.begin, span_length(word)) != known)
		return;
	comments->lines = xgrow(comments->lines, &comments->capacity, known + 1, sizeof line);
	comments->lines[known] = line;
}

void comments_remark(struct reader *reader)
{
	const struct comments *comments = &reader->comments;
	struct vertex_text scratch;

	for (uint32_t i = 0; comments->words && i < names_count(comments->words); i++) {
		const char *word = names_text(comments->words, i, &scratch);

		if (names_find(reader->names, word, strlen(word)) == NO_VERTEX)
			continue;
		reader_remark(reader,
			      "line %zu was skipped as a comment, but '%.60s' is a vertex; in a "
			      "CSV table with a header it would be an arc",
			      comments->lines[i], word);
		return;
	}
}

void comments_free(struct comments *comments)
{
	names_free(comments->words);
	free(comments->lines);
}
