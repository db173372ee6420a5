#include "broadcast/input/label.h"

#include <ctype.h>
#include <stdio.h>

/* What to do with a table that should hold this quantity, and holds the other. */
static const char *const other_quantity[] = {
	[TIME] = "a rate, not a time; give a table of rates as --bandwidth FILE, with --size",
	[RATE] = "a time, not a rate; give a table of times as the argument, not as --bandwidth",
};

/* A short unit may be another word, as in "min RTT", "us-east" or "packets/s". */
static enum unit_id time_unit_at(const char *label, struct span word)
{
	char text[16];
	bool is_last = strchr(")]", *word.end);
	bool is_divisor = word.begin > label && strchr("/\\", word.begin[-1]);

	if (span_length(word) >= sizeof text || span_is(word, "min|h|second|minute|hour"))
		return NO_UNIT;
	if (span_is(word, "s|us|ns|sec") && (!is_last || is_divisor || isupper(*word.begin & 0xff)))
		return NO_UNIT;
	snprintf(text, sizeof text, "%.*s", SHOWN(word));
	return unit_named(text);
}

/* Its unit of that quantity, or NO_UNIT if it has none, or several. */
static enum unit_id label_unit(const char *label, enum quantity quantity)
{
	enum unit_id found = NO_UNIT;
	bool after_number = false; /* as in "over 10 Gbit/s links", which is no unit of the table */

	for (struct span word = {label, label}; next_word(&word);) {
		const char *end;
		enum unit_id unit = rate_at(word.begin, &end);

		if (unit)
			word.end = end;
		else
			unit = time_unit_at(label, word);
		if (unit && !after_number && quantity_of(unit) == quantity) {
			if (found && found != unit)
				return NO_UNIT;
			found = unit;
		}
		after_number = span_is_digits(word) && *word.end == ' ' &&
			       (isalnum(word.end[1] & 0xff) || word.end[1] & 0x80);
	}
	return found;
}

int rate_label(enum measure measure, const char *label)
{
	enum quantity own = measure == MEASURE_TIME ? TIME : RATE;

	return label_unit(label, own) ? 1 : label_unit(label, !own) ? -1 : 0;
}

static bool suggests(const char *label, enum quantity quantity)
{
	return value_likeness(label, quantity == TIME ? MEASURE_TIME : MEASURE_RATE) >= LIKELY;
}

/* Unless a nearer label has named the right quantity, remember one that names the other. */
static void note_words(struct unit_evidence *evidence, const char *label, bool *is_named)
{
	*is_named |= suggests(label, evidence->quantity);
	if (!*is_named && suggests(label, !evidence->quantity) && !*evidence->other_label)
		snprintf(evidence->other_label, sizeof evidence->other_label, "%s", label);
}

/* The header, then the nearest title first, then the file's name. */
bool evidence_start(struct unit_evidence *evidence, struct links *links, enum quantity quantity,
		    const struct input_options *options)
{
	char *label = links->heading, *end = strrchr(links->titles, '\n');
	bool is_named = false;

	*evidence =
		(struct unit_evidence){links->file->name, quantity, options->tables[quantity].unit,
				       .needs_unit = options->tables[RATE].path};
	for (size_t line = links->heading_line;; line--) {
		evidence->unit = label_unit(label, quantity);
		if (!evidence->unit && !evidence->given && !is_named &&
		    label_unit(label, !quantity))
			return problem_at(links->problem, evidence->file, line, "'%.60s' means %s",
					  label, other_quantity[quantity]);
		note_words(evidence, label, &is_named);
		if (evidence->unit || !end)
			break;
		*end = '\0';
		end = memrchr(links->titles, '\n', (size_t)(end - links->titles));
		label = end ? end + 1 : links->titles;
	}
	if (evidence->given && evidence->unit && evidence->unit != evidence->given &&
	    evidence->unit != BITS_OR_BYTES)
		remark_add(&links->choice.remark, "--unit %s overrules '%.60s'",
			   units[evidence->given].name, label);
	note_words(evidence, basename(evidence->file), &is_named);
	evidence->unit = evidence->given ? evidence->given : evidence->unit;
	return true;
}

bool evidence_add_cell(struct unit_evidence *evidence, const struct link *link, struct entry *entry,
		       struct problem *problem)
{
	enum unit_id unit = *link->unit ? unit_named(link->unit) : NO_UNIT;

	if (*link->unit && !unit)
		return problem_at(problem, evidence->file, link->line,
				  "the unit is '%.40s'; expected one such as ms or Mbit/s",
				  link->unit);
	if (unit && quantity_of(unit) != evidence->quantity)
		return problem_at(problem, evidence->file, link->line,
				  "the cell in column %d is %s", link->column + 1,
				  other_quantity[evidence->quantity]);
	if (unit == BITS_OR_BYTES) {
		unit = NO_UNIT;
		evidence->unit = evidence->given ? evidence->given : BITS_OR_BYTES;
	}
	entry->unit = (uint8_t)unit;
	if (entry->digits && !evidence->counts[unit]++ && !unit) {
		evidence->bare_line = link->line;
		evidence->bare_column = link->column;
	}
	return true;
}

bool evidence_settle(const struct unit_evidence *evidence, enum unit_id *unit,
		     struct problem *problem)
{
	const char *example = evidence->quantity == TIME ? "ms" : "Gbit/s";
	enum unit_id in_cells = NO_UNIT;

	for (enum unit_id used = NO_UNIT + 1; used < UNIT_COUNT; used++)
		if (evidence->counts[used] > (in_cells ? evidence->counts[in_cells] : 0))
			in_cells = used;
	*unit = evidence->unit && evidence->unit != BITS_OR_BYTES ? evidence->unit : in_cells;
	if (!evidence->counts[NO_UNIT] || (evidence->unit && evidence->unit != BITS_OR_BYTES))
		return true;
	if (evidence->unit)
		return problem_at(problem, evidence->file, evidence->bare_line,
				  "as it is written, the unit could be bits or bytes; say which "
				  "with --unit, such as Mbit/s or MB/s");
	if (*evidence->other_label)
		return problem_at(problem, evidence->file, 0,
				  "'%s' suggests %s, or add --unit %s or the like",
				  evidence->other_label, other_quantity[evidence->quantity],
				  example);
	return (!in_cells && !evidence->needs_unit) ||
	       problem_at(problem, evidence->file, evidence->bare_line,
			  "the value in column %d has no unit%s; give one in the header, in the "
			  "cell, or as in --unit %s",
			  evidence->bare_column + 1, in_cells ? ", and others have" : "", example);
}
