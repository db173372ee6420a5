#include "broadcast/input/cell.h"

#include <string.h>

#include "common/table.h"

#define NO_BREAK_SPACE "\u00a0"
#define NARROW_SPACE "\u202f"

static const char *past(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : text;
}

struct with_unit split_unit(const char *cell)
{
	struct with_unit result = {.unit = NO_UNIT};
	size_t length = strspn(cell, "0123456789.,+-eE");
	const char *rest = cell + length;

	if (!*rest || !length || length >= sizeof result.number)
		return result;
	memcpy(result.number, cell, length);
	result.unit =
		unit_named(past(past(rest + strspn(rest, " "), NO_BREAK_SPACE), NARROW_SPACE));
	return result;
}

bool is_number(const char *cell)
{
	struct with_unit split = split_unit(cell);
	const char *number = split.unit ? split.number : cell;

	return table_is_number((struct table_cell){number, strlen(number)});
}

bool is_dash(const char *cell)
{
	return is_among(cell, strlen(cell), "-|--|---|–|—");
}

bool is_placeholder(const char *cell)
{
	return is_dash(cell) ||
	       is_among(cell, strlen(cell), "n/a|#n/a|na|nan|inf|infinity|∞|null|none|x|?");
}

bool is_text(const char *cell)
{
	return *cell && !is_placeholder(cell) && !is_number(cell);
}
