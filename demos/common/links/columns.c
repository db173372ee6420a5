#include "common/links/columns.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/alloc.h"

/* A choice while it is made. */
struct chooser {
	struct column_choice *choice;
	int *index;
	const struct column *columns;
	int count;
	bool has_names;
};

#define REFUSE(chooser, ...)                                                                     \
	problem_at((chooser)->choice->problem, (chooser)->choice->file, (chooser)->choice->line, \
		   __VA_ARGS__)

/* What the flag would call a column, or several. */
struct label {
	char text[256];
};

static struct label label_of(const struct chooser *chooser, int column)
{
	struct label label;

	if (column < chooser->count && *chooser->columns[column].name)
		snprintf(label.text, sizeof label.text, "%s", chooser->columns[column].name);
	else
		snprintf(label.text, sizeof label.text, "%d", column + 1);
	return label;
}

/* Names that would need quotes go by position. */
static struct label flag_for(const struct chooser *chooser, int from, int to, int value)
{
	struct label flag;
	char *end = stpcpy(flag.text, "--columns");
	const int index[] = {from, to, value};

	for (int role = 0; role < ROLE_COUNT && index[role] >= 0; role++) {
		struct label label = label_of(chooser, index[role]);

		if (strlen(label.text) > 40 || strpbrk(label.text, " ,;'\"()[]<>|&$*?"))
			snprintf(label.text, sizeof label.text, "%d", index[role] + 1);
		end += sprintf(end, "%c%s", role ? ',' : ' ', label.text);
	}
	return flag;
}

int find_column(const struct column *columns, size_t count, const char *name)
{
	unsigned long position = span_is_digits(span_of(name)) ? strtoul(name, NULL, 10) : 0;
	int alike = -1;

	if (position >= 1 && position <= count)
		return (int)position - 1;
	for (size_t i = 0; i < count; i++) {
		if (strcmp(columns[i].name, name) == 0)
			return (int)i;
		alike = alike < 0 && same_column_name(columns[i].name, name) ? (int)i : alike;
	}
	return alike;
}

static bool follow_flag(const struct chooser *chooser, const struct table_row *items)
{
	int *index = chooser->index;

	if (items->count < 2 || items->count > ROLE_COUNT)
		return problem_at(chooser->choice->problem, NULL, 0,
				  "--columns is '%.60s'; expected FROM,TO or FROM,TO,VALUE",
				  chooser->choice->asked);
	for (size_t role = 0; role < items->count; role++) {
		const char *item = items->cells[role].text;

		index[role] = find_column(chooser->columns, (size_t)chooser->count, item);
		if (index[role] < 0)
			return REFUSE(chooser,
				      "--columns lists '%.60s'; expected a name in the header, or "
				      "a position from 1 to %d",
				      item, chooser->count);
		for (size_t earlier = 0; earlier < role; earlier++)
			if (index[earlier] == index[role])
				return REFUSE(chooser, "--columns lists column %d twice",
					      index[role] + 1);
	}
	return true;
}

static bool holds_text(const struct column *column)
{
	return column->words > column->numbers;
}

static bool holds_timestamps(const struct column *column)
{
	return column->numbers && column->timestamps == column->numbers;
}

/* pandas and R put the rows' numbers first, under no name or a made-up one. */
static bool starts_with_index(const struct chooser *chooser)
{
	const struct column *columns = chooser->columns;

	if (chooser->count < 3)
		return false;
	if (!chooser->has_names)
		return columns[0].counts_rows && holds_text(&columns[1]) && holds_text(&columns[2]);
	if (!*columns[0].name || same_column_name(columns[0].name, "Unnamed: 0"))
		return true;
	return columns[0].counts_rows && is_index_name(columns[0].name) &&
	       (chooser->count > 3 || value_likeness(columns[2].name, MEASURE_WEIGHT) < VAGUE);
}

/* Two columns of names side by side, which have names in common or are the only ones. */
static int find_text_pair(const struct chooser *chooser, int first)
{
	const struct column *columns = chooser->columns;
	int texts = 0, pair = -1;

	for (int i = first; i < chooser->count; i++) {
		texts += holds_text(&columns[i]);
		if (i + 1 == chooser->count || !holds_text(&columns[i]) ||
		    !holds_text(&columns[i + 1]))
			continue;
		if (columns[i].recurring)
			return i;
		pair = i;
	}
	return texts == 2 ? pair : -1;
}

/* For ends that no name tells: the first two columns that can be, unless the third may be one. */
static bool place_ends(const struct chooser *chooser, int first)
{
	const struct column *columns = chooser->columns;
	int open[4] = {0, 1, -1, -1}, count = 0, pair = find_text_pair(chooser, first);

	for (int i = first; i < chooser->count && count < 4; i++)
		if (!columns[i].is_spacer && columns[i].unit <= 0 &&
		    value_likeness(columns[i].name, MEASURE_WEIGHT) < VAGUE)
			open[count++] = i;
	/* A first column of numbers may be ids, with names and a note after it. */
	if (pair >= 0 && !(pair == open[1] && columns[open[0]].recurring)) {
		count = 2;
		open[0] = pair;
		open[1] = pair + 1;
	}
	chooser->index[ROLE_FROM] = count < 2 ? 0 : open[0];
	chooser->index[ROLE_TO] = count < 2 ? 1 : open[1];

	const struct column *from = &columns[open[0]], *to = &columns[open[1]];
	bool may_be_index = count > 3 && from->counts_rows && from->numbers > 2 &&
			    2 * to->recurring >= to->numbers;

	if (count < 3 || !(may_be_index || (holds_timestamps(from) && !holds_timestamps(to)) ||
			   (chooser->has_names && count > 3 && !from->recurring)))
		return true;
	return REFUSE(
		chooser,
		"it is not clear which columns hold the ends of a link; add %s, or %s, or others",
		flag_for(chooser, open[0], open[1], open[2]).text,
		flag_for(chooser, open[1], open[2], open[3]).text);
}

/* As value_likeness(), but by the cells too. */
static int rate_value(const struct chooser *chooser, int column)
{
	const struct column *rated = &chooser->columns[column];
	int likeness = value_likeness(rated->name, chooser->choice->measure);

	if (column == chooser->index[ROLE_FROM] || column == chooser->index[ROLE_TO] ||
	    (column == 0 && starts_with_index(chooser)))
		return UNLIKE;
	if (rated->unit > 0)
		return (likeness < CERTAIN ? LIKELY + 1 : likeness + LIKELY);
	if (!rated->numbers)
		return likeness >= CERTAIN && rated->words ? likeness
		       : likeness >= LIKELY                ? VAGUE
							   : UNLIKE;
	if (likeness >= CERTAIN)
		return likeness;
	if (rated->unit < 0)
		return UNLIKE;
	return holds_timestamps(rated) && likeness > UNKNOWN ? UNKNOWN : likeness;
}

/* The first column that might have been the value instead, or -1. */
static int find_rival(const struct chooser *chooser, int value, int least)
{
	for (int i = 0; i < chooser->count; i++) {
		const struct column *column = &chooser->columns[i];

		if (i != value && rate_value(chooser, i) >= least && column->numbers &&
		    !holds_timestamps(column) &&
		    (!*column->name || strcmp(column->name, chooser->columns[value].name) != 0))
			return i;
	}
	return -1;
}

/* Where no column is likely: one that must be read all the same, so that its fault is named. */
static int last_resort(const struct chooser *chooser)
{
	int found = -1;

	if (chooser->has_names && chooser->choice->measure == MEASURE_WEIGHT)
		return -1;
	for (int i = chooser->count - 1; i > chooser->index[ROLE_TO]; i--)
		if (!chooser->columns[i].is_spacer && i != chooser->index[ROLE_FROM])
			found = found >= 0 && chooser->has_names ? chooser->count : i;
	return found < chooser->count ? found : -1;
}

static bool guess_value(const struct chooser *chooser)
{
	struct column_choice *choice = chooser->choice;
	int from = chooser->index[ROLE_FROM], to = chooser->index[ROLE_TO], best = UNLIKE,
	    value = -1;
	bool is_optional = choice->measure == MEASURE_WEIGHT;

	/* The columns after the ends come first. */
	for (int i = 1; i <= chooser->count; i++) {
		int column = (to + i) % chooser->count, likeness = rate_value(chooser, column);

		value = likeness > best ? column : value;
		best = likeness > best ? likeness : best;
	}
	chooser->index[ROLE_WEIGHT] = value = value < 0 ? last_resort(chooser) : value;
	if (value < 0)
		return is_optional || REFUSE(chooser,
					     "each row seems to be a link, but no column holds its "
					     "value; add %s,VALUE, or --format matrix",
					     flag_for(chooser, from, to, -1).text);

	int rival = find_rival(chooser, value, best >= CERTAIN ? VAGUE : UNKNOWN);
	bool is_stamp = holds_timestamps(&chooser->columns[value]);
	/* Without a header, the weight follows the ends. */
	bool is_apart = is_optional && !chooser->has_names && value > to + 1 &&
			chooser->columns[to + 1].words;

	if (best == UNKNOWN && (is_stamp || is_apart || (rival >= 0 && chooser->has_names)))
		return REFUSE(chooser,
			      "column '%.40s' %s; add %s if it holds the values, or %s if not",
			      label_of(chooser, value).text,
			      is_stamp ? "looks like timestamps" : "may be anything",
			      flag_for(chooser, from, to, value).text,
			      flag_for(chooser, from, to, is_apart ? -1 : rival).text);
	if (rival >= 0 || (best == UNKNOWN && (chooser->has_names || value != 2)))
		remark_add(&choice->remark,
			   "the values are from column '%.40s%s%.40s'; --columns picks another",
			   label_of(chooser, value).text, rival < 0 ? "" : "', not '",
			   rival < 0 ? "" : label_of(chooser, rival).text);
	return true;
}

static bool guess_ends(const struct chooser *chooser)
{
	struct table_cell *names = xmalloc((size_t)chooser->count, sizeof *names);

	for (int i = 0; i < chooser->count; i++)
		names[i] = (struct table_cell){chooser->columns[i].name, 0};

	bool found =
		find_ends(&(struct table_row){0, (size_t)chooser->count, names}, chooser->index);

	free(names);
	return found || place_ends(chooser, starts_with_index(chooser));
}

bool choose_columns(struct column_choice *choice, const struct column *columns, size_t count)
{
	struct chooser chooser = {choice, choice->index, columns, (int)count, false};
	struct table_row items = row_of_list(choice->asked ? choice->asked : "");

	for (size_t i = 0; i < count; i++)
		chooser.has_names |= *columns[i].name && !span_is_digits(span_of(columns[i].name));
	choice->index[ROLE_WEIGHT] = -1;

	bool sound = choice->asked ? follow_flag(&chooser, &items) : guess_ends(&chooser);

	if (sound && (!choice->asked || (items.count == 2 && choice->measure != MEASURE_WEIGHT)))
		sound = guess_value(&chooser);
	for (int role = 0; sound && role < ROLE_COUNT && choice->index[role] >= 0; role++)
		choice->labels[role] = xstrdup(label_of(&chooser, choice->index[role]).text);
	free((void *)items.cells);
	return sound;
}

bool choose_attribute(struct column_choice *choice, const struct column *attributes, size_t count,
		      const char **name)
{
	struct column *columns = xcalloc(count + 2, sizeof *columns);

	columns[ROLE_FROM].name = "source";
	columns[ROLE_TO].name = "target";
	for (size_t i = 0; i < count; i++)
		columns[2 + i] = attributes[i];

	bool sound = choose_columns(choice, columns, count + 2);
	const int *index = choice->index;

	*name = sound && index[ROLE_WEIGHT] >= 0 ? columns[index[ROLE_WEIGHT]].name : NULL;
	free(columns);
	return sound && ((index[ROLE_FROM] == 0 && index[ROLE_TO] == 1) ||
			 problem_at(choice->problem, choice->file, choice->line,
				    "the ends of an edge are fixed; expected --columns "
				    "source,target,ATTRIBUTE"));
}

void column_choice_free(struct column_choice *choice)
{
	for (int role = 0; role < ROLE_COUNT; role++)
		free(choice->labels[role]);
	free(choice->remark);
}
