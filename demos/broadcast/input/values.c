#include "broadcast/input/values.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "broadcast/input/cell.h"
#include "broadcast/input/label.h"
#include "common/alloc.h"

/* What to do with a table that should hold this quantity, and holds the other. */
static const char *const other_quantity[] = {
	[TIME] = "a rate, not a time; give a table of rates as --bandwidth FILE, with --size",
	[RATE] = "a time, not a rate; give a table of times as the argument, not as --bandwidth",
};

static const char *file_of(const struct values *values)
{
	return values->rows->source.name;
}

const char *values_noun(const struct values *values)
{
	return values->quantity == TIME ? "cost" : "rate";
}

static bool read_number(const struct values *values, const char *text, size_t line,
			struct decimal *number, struct problem *problem)
{
	struct table_cell cell = {text, strlen(text)};

	return table_number(values->rows->table, &(struct table_row){line, 1, &cell}, 0,
			    values->quantity == TIME ? "the cost" : "the rate", number, problem);
}

/* The table reader looks ahead to learn the decimal mark, but not at numbers with a unit. */
static void show_decimal_marks(const struct values *values)
{
	const struct rows *rows = values->rows;
	struct decimal number;
	struct problem reported_later;

	for (const struct row *row = rows->head; row < rows->head + rows->head_count; row++) {
		for (int column = 0; column < row->extent; column++) {
			struct with_unit split = split_unit(row_cell(row, column));

			if (split.unit)
				read_number(values, split.number, 0, &number, &reported_later);
		}
	}
}

struct values values_new(const struct rows *rows, const struct input_options *options,
			 enum quantity quantity)
{
	const struct names *no_link = &options->no_link;
	struct values values = {
		.rows = rows,
		.options = options,
		.quantity = quantity,
		.no_link_numbers = xmalloc((size_t)no_link->count, sizeof(struct decimal)),
	};

	for (int i = 0; i < no_link->count; i++) {
		struct decimal *number = &values.no_link_numbers[values.no_link_count];

		if (decimal_parse(no_link->items[i], strlen(no_link->items[i]), '.', number))
			values.no_link_count += number->exact;
	}
	show_decimal_marks(&values);
	return values;
}

void values_free(struct values *values)
{
	free(values->no_link_numbers);
	free(values->texts);
}

static enum quantity other_than(enum quantity quantity)
{
	return quantity == TIME ? RATE : TIME;
}

/* Besides the sure words, those count that are too vague to choose a column by. */
static bool suggests(const char *label, enum quantity quantity)
{
	return label_names(label, quantity) ||
	       label_has(label, quantity == TIME ? "time|times|duration|durations"
						 : "rate|rates|speed|speeds|capacity|mbit|gbit");
}

static bool names_only(const char *label, enum quantity quantity)
{
	return suggests(label, quantity) && !suggests(label, other_than(quantity));
}

/* A title or a file's name is weaker evidence than a header, unless it has a unit. */
static void remark_on_title(const struct values *values, const char *title)
{
	if (names_only(title, other_than(values->quantity)))
		notice("%s: '%.60s' suggests %s", file_of(values), title,
		       other_quantity[values->quantity]);
}

bool values_read_labels(struct values *values, const char *header, size_t line,
			struct problem *problem)
{
	const struct source *source = &values->rows->source;
	enum quantity other = other_than(values->quantity);
	enum unit_id given = values->options->tables[values->quantity].unit;
	enum unit_id found = label_unit(header, values->quantity);
	bool is_named = label_names(header, values->quantity);
	const char *label = header;
	bool is_other = !found && (label_unit(header, other) || names_only(header, other));

	/* The nearest title first. */
	while (!found && !is_other && line > 1 && line - 1 <= source->first_line_count) {
		label = source->first_lines[--line - 1];
		found = label_unit(label, values->quantity);
		is_other = !found && !is_named && label_unit(label, other);
		if (!found && !is_named && !is_other && !given)
			remark_on_title(values, label);
	}
	if (given && found && found != given && found != BITS_OR_BYTES)
		notice("%s: --unit %s overrules '%.60s'", file_of(values), units[given].name,
		       label);
	values->unit = given ? given : found;
	if (is_other && !given)
		return problem_at(problem, file_of(values), line, "'%.60s' means %s", label,
				  other_quantity[values->quantity]);
	if (!values->unit && !is_named)
		remark_on_title(values, basename(file_of(values)));
	return true;
}

/* Programs often write more digits than a double has, and than 63 bits hold. */
static void drop_excess_digits(struct decimal *number)
{
	char text[32];
	int length = snprintf(text, sizeof text, "%.*e", DBL_DIG, number->value);

	decimal_parse(text, (size_t)length, '.', number);
}

static void refuse_text(const struct values *values, const char *cell, struct position at,
			struct problem *problem)
{
	problem_at(problem, file_of(values), at.line,
		   "the %s in column %d is %s'%.60s'; expected a plain number, or an empty cell "
		   "for no link%s",
		   values_noun(values), at.column + 1, is_dash(cell) ? "a dash, " : "", cell,
		   strpbrk(cell, "0123456789")
			   ? "; a number may have a unit, but no thousands separator"
		   : is_placeholder(cell) ? "; if that is what it means, list it in --no-link"
					  : rows_advice(values->rows));
}

static bool parse(const struct values *values, const char *cell, struct entry *entry,
		  struct position at, struct problem *problem)
{
	struct with_unit split = split_unit(cell);
	struct decimal number;

	*entry = empty_entry();
	if (!*cell)
		return true;
	if (!read_number(values, split.unit ? split.number : cell, at.line, &number, problem)) {
		if (!is_number(cell))
			refuse_text(values, cell, at, problem);
		return false;
	}
	if (!number.exact)
		drop_excess_digits(&number);
	if (!number.exact || number.places > DECIMAL_MAX_PLACES)
		return problem_at(problem, file_of(values), at.line,
				  "the %s in column %d (%.60s) is too %s; use another unit, and an "
				  "empty cell for no link",
				  values_noun(values), at.column + 1, cell,
				  number.exact ? "small" : "great");
	*entry = (struct entry){number.digits, (int8_t)number.places, (uint8_t)split.unit};
	return true;
}

struct entry values_keep(struct values *values, const char *cell)
{
	struct entry entry;
	struct problem reported_on_use;

	if (parse(values, cell, &entry, (struct position){0}, &reported_on_use))
		return entry;
	size_t offset = values->texts_size, size = strlen(cell) + 1;

	values->texts_size += size;
	values->texts = xgrow(values->texts, &values->texts_capacity, values->texts_size, 1);
	memcpy(values->texts + offset, cell, size);
	return (struct entry){.digits = (int64_t)offset, .places = TEXT_ENTRY};
}

const char *values_text(const struct values *values, struct entry text_entry)
{
	return values->texts + text_entry.digits;
}

static bool means_no_link(const struct values *values, struct entry entry)
{
	for (int i = 0; i < values->no_link_count; i++)
		if (values->no_link_numbers[i].digits == entry.digits &&
		    values->no_link_numbers[i].places == entry.places)
			return true;
	return false;
}

static bool use_number(struct values *values, struct entry *entry, struct position at,
		       struct problem *problem)
{
	enum unit_id unit = entry->unit;

	if (is_empty(*entry) || means_no_link(values, *entry)) {
		*entry = empty_entry();
		return true;
	}
	if (entry->digits < 0)
		return problem_at(
			problem, file_of(values), at.line,
			"the %s in column %d is negative (%s); expected 0 or more, unless "
			"--no-link lists it",
			values_noun(values), at.column + 1,
			decimal_format(entry->digits, entry->places).text);
	if (unit && quantity_of(unit) != values->quantity)
		return problem_at(problem, file_of(values), at.line, "the cell in column %d is %s",
				  at.column + 1, other_quantity[values->quantity]);
	if (entry->digits == 0) {
		if (!values->zeros++)
			values->first_zero = at;
		if (values->quantity == RATE)
			*entry = empty_entry();
		return true;
	}
	if (unit == BITS_OR_BYTES) {
		entry->unit = unit = NO_UNIT;
		if (!values->options->tables[RATE].unit)
			values->unit = BITS_OR_BYTES;
	}
	if (!values->unit_counts[unit]++ && !unit)
		values->first_without_unit = at;
	return true;
}

bool values_use_cell(struct values *values, const char *cell, struct entry *entry,
		     struct position at, struct problem *problem)
{
	if (names_find(&values->options->no_link, cell) != NO_NAME)
		cell = "";
	return parse(values, cell, entry, at, problem) && use_number(values, entry, at, problem);
}

bool values_use_entry(struct values *values, struct entry *entry, struct position at,
		      struct problem *problem)
{
	return entry->places == TEXT_ENTRY
		       ? values_use_cell(values, values_text(values, *entry), entry, at, problem)
		       : use_number(values, entry, at, problem);
}

static enum unit_id most_used_unit(const struct values *values)
{
	enum unit_id most = NO_UNIT;

	for (enum unit_id unit = NO_UNIT + 1; unit < UNIT_COUNT; unit++)
		if (values->unit_counts[unit] > (most ? values->unit_counts[most] : 0))
			most = unit;
	return most;
}

static void remark_on_zeros(const struct values *values)
{
	struct position first = values->first_zero;

	notice("%s:%zu: the %s in column %d is zero (%zu in all), %s", file_of(values), first.line,
	       values_noun(values), first.column + 1, values->zeros,
	       values->quantity == RATE
		       ? "which is taken as no link"
		       : "so it takes no time; if zero means \"not measured\", add "
			 "--no-link 0");
}

bool values_settle(struct values *values, struct problem *problem)
{
	enum unit_id in_cells = most_used_unit(values);
	struct position bare = values->first_without_unit;
	bool has_bare = values->unit_counts[NO_UNIT];

	if (has_bare && values->unit == BITS_OR_BYTES)
		return problem_at(problem, file_of(values), bare.line,
				  "as it is written, the unit could be bits or bytes; say which "
				  "with --unit, such as Mbit/s or MB/s");
	if (has_bare && !values->unit && (in_cells || values->options->tables[RATE].path))
		return problem_at(problem, file_of(values), bare.line,
				  "the %s in column %d has no unit%s; give one in the header, in "
				  "the cell, or as in --unit %s",
				  values_noun(values), bare.column + 1,
				  in_cells ? ", and others have" : "",
				  values->quantity == TIME ? "ms" : "Gbit/s");
	if (!values->unit || values->unit == BITS_OR_BYTES)
		values->unit = in_cells;
	if (values->zeros)
		remark_on_zeros(values);
	return true;
}

struct entry values_convert(const struct values *values, struct entry entry)
{
	if (!entry.unit || entry.unit == values->unit)
		return entry;
	return entry_near(entry_value(entry) * units[entry.unit].factor /
			  units[values->unit].factor);
}
