/* Whether an edge list or a table has a header, judged by its first rows. */
#include <stdlib.h>
#include <strings.h>

#include "common/graph/columns.h"
#include "common/graph/names.h"

enum {
	SHARED_LETTERS = 3 /* with which two names begin, if they are of one kind */
};

/* The columns of a sample, if its arcs start at a given row. */
struct survey {
	const struct sample *sample;
	const struct table_row *header; /* or NULL */
	size_t first_row;
	bool has_row_names; /* which R writes without a cell in the header */
	struct column *columns;
	size_t count;
};

static bool counts_rows(const struct survey *survey)
{
	uint64_t start = 0, number;

	for (size_t i = survey->first_row; i < survey->sample->count; i++) {
		struct table_cell cell = table_cell(&survey->sample->rows[i], 0);

		if (!name_to_number(cell.text, cell.length, &number))
			return false;
		start = i == survey->first_row ? number : start;
		if (start > 1 || number != start + i - survey->first_row)
			return false;
	}
	return true;
}

static bool has_row_names(const struct survey *survey)
{
	const struct sample *sample = survey->sample;

	if (!survey->header || survey->first_row == sample->count)
		return false;
	for (size_t i = survey->first_row; i < sample->count; i++)
		if (sample->rows[i].count != survey->header->count + 1)
			return false;
	return sample->is_quoted ||
	       (counts_rows(survey) && cell_is_word(&sample->rows[survey->first_row], 2));
}

/* The caller frees the columns. */
static struct survey take_survey(const struct sample *sample, const struct table_row *header,
				 size_t first_row)
{
	struct survey survey = {.sample = sample, .header = header, .first_row = first_row};

	survey.has_row_names = has_row_names(&survey);
	survey.count = header ? row_width(header) + survey.has_row_names : 0;
	for (size_t i = first_row; i < sample->count; i++)
		if (row_width(&sample->rows[i]) > survey.count)
			survey.count = row_width(&sample->rows[i]);
	survey.columns = xcalloc(survey.count + 1, sizeof *survey.columns);
	for (int column = 0; (size_t)column < survey.count; column++) {
		survey.columns[column].name =
			header ? table_cell(header, column - survey.has_row_names).text : "";
		for (size_t i = first_row; i < sample->count; i++)
			column_add_cell(&survey.columns[column],
					table_cell(&sample->rows[i], column));
	}
	survey.columns[0].counts_rows = counts_rows(&survey);
	return survey;
}

/* Whether a cell of the two columns starts as one of their names does, for `length` bytes. */
static bool names_recur(const struct survey *survey, const int *ends, size_t length)
{
	for (size_t i = survey->first_row; i < survey->sample->count; i++)
		for (int pair = 0; pair < 4; pair++)
			if (strncmp(table_cell(&survey->sample->rows[i], ends[pair / 2]).text,
				    survey->columns[ends[pair % 2]].name, length) == 0)
				return true;
	return false;
}

static bool has_names_asked_for(const struct survey *survey, const struct column_choice *choice)
{
	for (int role = 0; role < ROLE_COUNT; role++) {
		bool found = !choice->names[role] || choice->index[role] >= 0;

		for (size_t i = 0; i < survey->count && !found; i++)
			found = same_column_name(survey->columns[i].name, choice->names[role]);
		if (!found)
			return false;
	}
	return true;
}

/* pandas numbers the columns that have no name. */
static bool has_numbers_for_names(const struct survey *survey)
{
	size_t first = !*survey->columns[0].name;
	uint64_t number;

	for (size_t i = first; i < survey->count; i++)
		if (!name_to_number(survey->columns[i].name, strlen(survey->columns[i].name),
				    &number) ||
		    number != i - first)
			return false;
	return first || (survey->columns[0].words && !survey->columns[0].numbers);
}

/* How surely the survey's header is one, and not an arc or a title. */
static enum likeness rate_header(const struct survey *survey, const struct column_choice *choice)
{
	bool word_above_numbers = false, names_weight = false;
	int ends[ROLE_COUNT] = {0, 1};

	if (survey->header->count < 2 || survey->count < 2)
		return UNLIKE;
	if (choice->by_name)
		return has_names_asked_for(survey, choice) ? CERTAIN : UNLIKE;
	if (has_numbers_for_names(survey))
		return POSSIBLE;

	enum likeness named_ends = find_ends(survey->columns, survey->count, ends);

	for (size_t i = 0; i < survey->count; i++) {
		const struct column *column = &survey->columns[i];
		struct span name = span_of(column->name);

		/* "source target 5" is an arc, but "from to cost 2024" is a header. */
		if (table_is_number((struct table_cell){name.begin, span_length(name)}) ||
		    column_is_called(name, "nan|na|n/a|#n/a|inf|-inf|+inf|infinity|-infinity")) {
			if (i < 3 || named_ends != CERTAIN)
				return UNLIKE;
		}
		word_above_numbers |= *column->name && column->numbers && !column->words;
		names_weight |= weight_likeness(column->name) >= (i < 2 ? CERTAIN : POSSIBLE);
	}
	if (named_ends == CERTAIN || (word_above_numbers && names_weight))
		return CERTAIN;
	if (word_above_numbers && !names_recur(survey, ends, SIZE_MAX))
		return named_ends == POSSIBLE ? CERTAIN : POSSIBLE;
	if (named_ends == POSSIBLE && strlen(survey->columns[ends[0]].name) >= SHARED_LETTERS &&
	    !names_recur(survey, ends, SHARED_LETTERS))
		return POSSIBLE;
	return names_weight && survey->count > 2 ? POSSIBLE : UNKNOWN;
}

/* Prose such as "from A to B" or "edges from to" names no columns. */
static bool caption_names_columns(const struct survey *survey)
{
	int ends[ROLE_COUNT];
	bool names_weight = false;

	for (size_t i = 0; i < survey->count; i++)
		names_weight |= weight_likeness(survey->columns[i].name) >= POSSIBLE;
	return find_ends(survey->columns, survey->count, ends) == CERTAIN &&
	       abs(ends[ROLE_FROM] - ends[ROLE_TO]) == 1 &&
	       (names_weight || ends[ROLE_FROM] + ends[ROLE_TO] == 1);
}

/* A comment that names each column, as numpy and SNAP write. */
static bool take_caption(const struct rows *rows, struct survey *found)
{
	const struct sample *sample = &rows->sample;
	const struct column_choice *choice = &rows->reader->columns;
	struct survey survey = take_survey(sample, &sample->caption, 0);

	if (sample->caption.count == sample->rows[0].count &&
	    (choice->by_name ? has_names_asked_for(&survey, choice)
			     : caption_names_columns(&survey))) {
		*found = survey;
		return true;
	}
	free(survey.columns);
	return false;
}

/* Rows above the header are titles, which are narrower, or comments. */
static struct survey find_header(const struct rows *rows)
{
	const struct sample *sample = &rows->sample;
	struct reader *reader = rows->reader;
	struct survey survey;

	if (sample->starts_with_header)
		return take_survey(sample, &sample->rows[0], 1);
	for (size_t i = 0, widest = 0; i < sample->count; i++) {
		const struct table_row *row = &sample->rows[i];

		if (row_width(row) <= widest)
			continue;
		survey = take_survey(sample, row, i + 1);

		enum likeness likeness = rate_header(&survey, &reader->columns);

		/* A word above numbers leaves little doubt. */
		if (likeness == POSSIBLE && i == 0 && !reader->columns.given &&
		    !survey.columns[survey.count > 2 ? 2 : 0].numbers)
			reader_remark(reader,
				      "line %zu was taken for a header; if it is an arc, put "
				      "the header 'from to weight' above it",
				      row->line);
		if (likeness == CERTAIN || (likeness == POSSIBLE && i == 0))
			return survey;
		free(survey.columns);
		if (likeness == UNKNOWN && i == 0 &&
		    table_is_number(table_cell(&sample->rows[1], 0)) &&
		    table_is_number(table_cell(&sample->rows[1], 1)))
			reader_remark(reader,
				      "line %zu was read as an arc; if it is a header, name "
				      "its columns in --columns",
				      row->line);
		widest = starts_comment(*row->cells[0].text) ? widest : row_width(row);
	}
	return take_caption(rows, &survey) ? survey : take_survey(sample, NULL, 0);
}

/* GMNS, GTFS and Gephi say of each row whether it may be used both ways. */
static void find_edge_column(const struct survey *survey, struct layout *layout)
{
	static const struct {
		const char *name, *words;
	} kinds[] = {
		{"type", "undirected"},
		{"directed", "false|0|no"},
		{"is_bidirectional", "true|1|yes"},
	};

	for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
		for (size_t i = 0; i < survey->count; i++) {
			if (!same_column_name(survey->columns[i].name, kinds[kind].name))
				continue;
			layout->edge_column = (int)i;
			layout->edge_words = kinds[kind].words;
		}
	}
}

bool read_layout(struct rows *rows, struct layout *layout)
{
	struct reader *reader = rows->reader;
	struct table_row row;

	*layout = (struct layout){.edge_column = -1};
	if (has_attributes(rows))
		return choose_networkx_attribute(rows, layout);

	struct survey survey = find_header(rows);
	size_t line = reader->line;

	layout->has_header = survey.header;
	if (survey.header)
		layout->width = (int)(survey.header->count + survey.has_row_names);
	else if (!reader->columns.given && !reader->comments.is_konect)
		layout->width = survey.count > 3 ? 0 : 3; /* more than three get their own remark */
	if (survey.has_row_names)
		reader_remark(reader,
			      "the rows have one field more than the header, so the first was "
			      "skipped as the row's name; --columns picks by position");
	find_edge_column(&survey, layout);
	reader->line = survey.header ? survey.header->line : rows->sample.rows[0].line;

	bool sound = choose_columns(reader, survey.columns, survey.count, layout->index);

	if (sound)
		reader->line = line;
	for (size_t i = 0; sound && i < survey.first_row; i++)
		rows_next(rows, &row);
	free(survey.columns);
	return sound;
}
