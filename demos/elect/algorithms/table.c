#include <string.h>

#include "algorithms/algorithm.h"
#include "algorithms/rows.h"
#include "common/options.h"

#define ROW(file) extern const struct algorithm file##_algorithm;
ALGORITHM_ROWS
#undef ROW

#define ROW(file) &file##_algorithm,
static const struct algorithm *const table[] = {ALGORITHM_ROWS NULL};

const char *const *algorithm_names(void)
{
	static const char *names[sizeof(table) / sizeof(void *)];

	for (size_t row = 0; table[row]; row++)
		names[row] = table[row]->name;
	return names;
}

const struct algorithm *algorithm_named(const char *name)
{
	if (strcmp(name, "chang-roberts") == 0)
		name = "lcr";
	return table[option_choice("ALGORITHM", name, (struct choices)CHOICES(algorithm_names()))];
}
