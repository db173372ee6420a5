#include "broadcast/input/label.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

struct word {
	const char *text;
	size_t length;
};

static bool is_in_word(char byte)
{
	return isalnum((unsigned char)byte) || (unsigned char)byte >= 0x80 || byte == '\'';
}

/* "latencyMs" is two words, but "GiB" is one. */
static bool starts_new_word(const char *text, size_t at)
{
	return at >= 2 && isupper((unsigned char)text[at]) &&
	       islower((unsigned char)text[at - 1]) && islower((unsigned char)text[at - 2]);
}

/* Start with the label, and a length of 0. */
static bool next_word(struct word *word)
{
	word->text += word->length;
	while (*word->text && !is_in_word(*word->text))
		word->text++;
	word->length = 0;
	while (is_in_word(word->text[word->length]) && !starts_new_word(word->text, word->length))
		word->length++;
	return word->length > 0;
}

bool label_has(const char *label, const char *choices)
{
	for (struct word word = {label, 0}; next_word(&word);)
		if (is_among(word.text, word.length, choices))
			return true;
	return false;
}

bool label_names(const char *label, enum quantity quantity)
{
	return label_has(label, quantity == TIME ? "latency|latencies|rtt|delay|delays|ping"
						 : "bandwidth|bandwidths|bw|throughput|goodput|"
						   "bitrate");
}

/* A short unit may be another word, as in "min RTT", "us-east" or "packets/s". */
static enum unit_id time_unit_at(const char *label, struct word word)
{
	char text[16];
	bool is_last = strchr(")]", word.text[word.length]);
	bool is_divisor = word.text > label && strchr("/\\", word.text[-1]);

	if (word.length >= sizeof text ||
	    is_among(word.text, word.length, "min|h|second|minute|hour"))
		return NO_UNIT;
	if (is_among(word.text, word.length, "s|us|ns|sec") &&
	    (!is_last || is_divisor || isupper((unsigned char)*word.text)))
		return NO_UNIT;
	snprintf(text, sizeof text, "%.*s", (int)word.length, word.text);
	return unit_named(text);
}

enum unit_id label_unit(const char *label, enum quantity quantity)
{
	enum unit_id found = NO_UNIT;
	bool after_number = false; /* as in "over 10 Gbit/s links", which is no unit of the table */

	for (struct word word = {label, 0}; next_word(&word);) {
		const char *end;
		enum unit_id unit = rate_at(word.text, &end);

		if (unit)
			word.length = (size_t)(end - word.text);
		else
			unit = time_unit_at(label, word);
		if (unit && !after_number && quantity_of(unit) == quantity) {
			if (found && found != unit)
				return NO_UNIT;
			found = unit;
		}
		after_number = strspn(word.text, "0123456789") == word.length &&
			       word.text[word.length] == ' ' &&
			       is_in_word(word.text[word.length + 1]);
	}
	return found;
}
