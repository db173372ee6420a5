#include "common/graph/columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/graph/names.h"

enum {
	MAX_RIVALS_NAMED = 3
};

bool column_is_called(struct span text, const char *names)
{
	for (;;) {
		size_t length = strcspn(names, "|");

		if (length == span_length(text) && strncasecmp(names, text.begin, length) == 0)
			return true;
		if (!names[length])
			return false;
		names += length + 1;
	}
}

static bool refuse(const char *text, struct problem *problem)
{
	return problem_at(problem, NULL, 0,
			  "--columns is '%s'; expected FROM,TO or FROM,TO,WEIGHT, as different "
			  "header names or as different positions from 1",
			  text);
}

bool column_choice_parse(struct column_choice *choice, const char *text, struct problem *problem)
{
	int count = 0;

	*choice = (struct column_choice){.given = text != NULL, .index = {-1, -1, -1}};
	for (const char *at = text; at; count++) {
		const char *comma = strchr(at += strspn(at, " "), ',');
		size_t length = comma ? (size_t)(comma - at) : strlen(at);
		uint64_t position;

		while (length && at[length - 1] == ' ')
			length--;
		if (count == ROLE_COUNT || !length)
			return refuse(text, problem);
		choice->names[count] = xstrndup(at, length);
		if (name_to_number(at, length, &position) && position &&
		    position <= TABLE_MAX_COLUMNS)
			choice->index[count] = (int)position - 1;
		else
			choice->by_name = true;
		for (int earlier = 0; earlier < count; earlier++)
			if (strcasecmp(choice->names[earlier], choice->names[count]) == 0)
				return refuse(text, problem);
		at = comma ? comma + 1 : NULL;
	}
	return !text || count >= 2 || refuse(text, problem);
}

void column_choice_free(struct column_choice *choice)
{
	for (int role = 0; role < ROLE_COUNT; role++)
		free(choice->names[role]);
}

/* Unix time from 1980 to 2100, in seconds down to nanoseconds, or a date such as 20240131. */
static bool is_timestamp(struct table_cell cell)
{
	struct decimal number;

	if (!decimal_parse(cell.text, cell.length, '.', &number))
		return false;
	if (cell.length == 8 && number.digits > 19000000 && number.digits < 21000000)
		return number.digits / 100 % 100 <= 12 && number.digits % 100 <= 31;
	for (int unit = 0; unit < 3 && number.value > 4.1e9; unit++)
		number.value /= 1000;
	return number.value > 3.15e8 && number.value <= 4.1e9;
}

void column_add_cell(struct column *column, struct table_cell cell)
{
	column->numbers += table_is_number(cell);
	column->words += cell.length && !table_is_number(cell);
	column->blanks += !cell.length;
	column->timestamps += is_timestamp(cell);
}

static bool holds_timestamps(const struct column *column)
{
	return column->numbers && column->timestamps == column->numbers;
}

/* What --columns would call a column. */
struct label {
	char text[128];
};

static struct label label_of(const struct column *columns, size_t count, int index)
{
	struct label label;

	if ((size_t)index < count && *columns[index].name)
		snprintf(label.text, sizeof label.text, "%s", columns[index].name);
	else
		snprintf(label.text, sizeof label.text, "%d", index + 1);
	return label;
}

void note_used_columns(struct reader *reader, const struct column *columns, size_t count,
		       const int *index)
{
	for (int role = 0; role < ROLE_COUNT; role++)
		if (index[role] >= 0)
			reader->used_columns[role] =
				xstrdup(label_of(columns, count, index[role]).text);
}

/* A name that is spelled exactly so comes first. Returns -1 if there is none. */
static int find_named(const struct column *columns, size_t count, const char *name)
{
	int found = -1;

	for (size_t i = count; i-- > 0;)
		if (strcmp(columns[i].name, name) == 0 ||
		    (same_column_name(columns[i].name, name) &&
		     (found < 0 || strcmp(columns[found].name, name) != 0)))
			found = (int)i;
	return found;
}

static bool follow_choice(struct reader *reader, const struct column *columns, size_t count,
			  int *index)
{
	const struct column_choice *choice = &reader->columns;

	for (int role = 0; role < ROLE_COUNT; role++) {
		const char *name = choice->names[role];
		int named = name && choice->by_name ? find_named(columns, count, name) : -1;

		index[role] = named >= 0 ? named : choice->index[role];
		if (name && index[role] < 0)
			return reader_fail(
				reader,
				"the header has no column '%s'; expected those of --columns", name);
		if (count && index[role] >= (int)count)
			return reader_fail(reader,
					   "--columns asks for column %d; the rows have %zu",
					   index[role] + 1, count);
		for (int earlier = 0; earlier < role; earlier++)
			if (index[earlier] == index[role])
				return reader_fail(reader,
						   "--columns asks for column %d twice; expected "
						   "different columns",
						   index[role] + 1);
	}
	return true;
}

/* pandas and R put the rows' numbers first, under no name or a made-up one. */
static bool starts_with_index(const struct column *columns, size_t count, bool has_names)
{
	if (count < 3)
		return false;
	if (!has_names)
		return count > 3 && columns[0].counts_rows && columns[2].words &&
		       !columns[2].numbers;
	if (!*columns[0].name || same_column_name(columns[0].name, "Unnamed: 0"))
		return true;
	return columns[0].counts_rows && is_index_name(columns[0].name) &&
	       (count > 3 || weight_likeness(columns[2].name) < POSSIBLE);
}

/* The first two columns from `first` on, apart from one that is called the weight. */
static void place_ends(const struct column *columns, size_t count, int first, int *index)
{
	bool may_skip = count >= (size_t)first + 3;

	for (int role = ROLE_FROM; role <= ROLE_TO; role++) {
		if (may_skip && weight_likeness(columns[first].name) == CERTAIN) {
			may_skip = false;
			first++;
		}
		index[role] = first++;
	}
}

/* How likely it is the weight. Only a certain name makes up for cells that are no numbers. */
static enum likeness rate_weight(const struct column *columns, int column, const int *index)
{
	const struct column *rated = &columns[column];
	enum likeness likeness = weight_likeness(rated->name);

	if (column == index[ROLE_FROM] || column == index[ROLE_TO])
		return UNLIKE;
	if (likeness == CERTAIN)
		return CERTAIN;
	if (!rated->numbers && (rated->words || likeness == UNKNOWN))
		return UNLIKE;
	return holds_timestamps(rated) && likeness == POSSIBLE ? UNKNOWN : likeness;
}

/* The greater, the better a column serves as the weight by its name; 0 if it does not. */
static int rank_weight(const struct column *columns, int column, const int *index)
{
	const struct column *ranked = &columns[column];
	enum likeness likeness = rate_weight(columns, column, index);

	if (likeness < POSSIBLE)
		return 0;
	if (ranked->blanks && !ranked->numbers && !ranked->words)
		return 1;
	return likeness == POSSIBLE ? 2 : same_column_name(ranked->name, "weight") ? 4 : 3;
}

/* The first of the best, or -1. */
static int find_weight(const struct column *columns, size_t count, int first, const int *index)
{
	int best = 0, found = -1;

	for (int i = first; (size_t)i < count; i++) {
		int rank = rank_weight(columns, i, index);

		found = rank > best ? i : found;
		best = rank > best ? rank : best;
	}
	return found;
}

/* Name the columns that might have been the weight instead, if there are any. */
static void remark_on_rivals(struct reader *reader, const struct column *columns, size_t count,
			     int first, const int *index)
{
	int weight = index[ROLE_WEIGHT], rivals = 0;
	enum likeness least = weight_likeness(columns[weight].name) == CERTAIN ? POSSIBLE : UNKNOWN;
	char names[MAX_RIVALS_NAMED * 48] = "", *end = names;

	for (int i = first; (size_t)i < count && rivals < MAX_RIVALS_NAMED; i++)
		if (rate_weight(columns, i, index) >= least &&
		    strcmp(columns[i].name, columns[weight].name) != 0)
			end += sprintf(end, "%s'%.40s'", rivals++ ? " or " : "",
				       label_of(columns, count, i).text);
	if (rivals)
		reader_remark(
			reader,
			"the weights are from column '%.40s', not %s; --columns picks another",
			columns[weight].name, names);
}

/* `next` is the column after the ends, if they come first; else -1. */
static void guess_weight(struct reader *reader, const struct column *columns, size_t count,
			 int first, int next, int *index)
{
	index[ROLE_WEIGHT] = find_weight(columns, count, first, index);
	if (index[ROLE_WEIGHT] >= 0) {
		remark_on_rivals(reader, columns, count, first, index);
	} else if (next >= 0 && (size_t)next < count &&
		   rate_weight(columns, next, index) == UNKNOWN) {
		index[ROLE_WEIGHT] = next;
		reader_remark(reader,
			      "the weights are from column '%.40s'; --columns picks another",
			      label_of(columns, count, next).text);
	} else if (count > (size_t)first + 2) {
		reader_remark(reader, "no column is called weight, cost, length, time or the like, "
				      "so each weight is 1; --columns picks one");
	}
}

static void remark_on_positions(struct reader *reader, const struct column *columns, size_t count,
				const int *index)
{
	reader_remark(reader,
		      "of %zu columns, the arcs were taken to go from '%.40s' to '%.40s'%s%.40s%s; "
		      "--columns picks others",
		      count, label_of(columns, count, index[ROLE_FROM]).text,
		      label_of(columns, count, index[ROLE_TO]).text,
		      index[ROLE_WEIGHT] < 0 ? "" : " with the weight '",
		      index[ROLE_WEIGHT] < 0 ? ""
					     : label_of(columns, count, index[ROLE_WEIGHT]).text,
		      index[ROLE_WEIGHT] < 0 ? "" : "'");
}

static void guess_columns(struct reader *reader, const struct column *columns, size_t count,
			  int *index)
{
	bool has_names = count > 1 && (*columns[0].name || *columns[1].name);
	int first = starts_with_index(columns, count, has_names);
	enum likeness ends = find_ends(columns, count, index);

	if (ends == UNKNOWN)
		place_ends(columns, count, first, index);

	bool come_first = index[ROLE_FROM] + index[ROLE_TO] == 2 * first + 1;
	bool is_guess = ends == UNKNOWN ? count > 3 || first
					: ends == POSSIBLE && !come_first && count > 3 &&
						  weight_likeness(columns[first].name) != UNLIKE;

	if (has_names)
		guess_weight(reader, columns, count, first, come_first ? first + 2 : -1, index);
	else
		index[ROLE_WEIGHT] = reader->comments.unweighted ? -1 : first + 2;
	if (is_guess && !reader->comments.is_konect)
		remark_on_positions(reader, columns, count, index);
	if ((size_t)index[ROLE_WEIGHT] < count && holds_timestamps(&columns[index[ROLE_WEIGHT]]))
		reader_remark(reader,
			      "the weights look like timestamps; --columns %d,%d leaves them out",
			      index[ROLE_FROM] + 1, index[ROLE_TO] + 1);
}

bool choose_columns(struct reader *reader, const struct column *columns, size_t count, int *index)
{
	if (!reader->columns.given)
		guess_columns(reader, columns, count, index);
	else if (!follow_choice(reader, columns, count, index))
		return false;
	note_used_columns(reader, columns, count, index);
	return true;
}

bool choose_attribute(struct reader *reader, const struct column *attributes, size_t count,
		      const char **name)
{
	struct column *columns = xcalloc(count + 2, sizeof *columns);
	int index[ROLE_COUNT] = {0};

	columns[ROLE_FROM].name = "source";
	columns[ROLE_TO].name = "target";
	for (size_t i = 0; i < count; i++)
		columns[2 + i] = attributes[i];

	bool sound = choose_columns(reader, columns, count + 2, index);

	*name = sound && index[ROLE_WEIGHT] >= 0 ? columns[index[ROLE_WEIGHT]].name : NULL;
	free(columns);
	return sound && ((index[ROLE_FROM] == 0 && index[ROLE_TO] == 1) ||
			 reader_fail(reader, "the ends of an edge are fixed; expected --columns "
					     "source,target,ATTRIBUTE"));
}
