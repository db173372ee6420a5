#include "common/json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/error.h"
#include "common/text.h"

json_t *json_text(const char *text)
{
	char *repaired = utf8_repaired(text);
	json_t *value = json_string_nocheck(repaired);

	free(repaired);
	return value;
}

json_t *json_number(double value)
{
	if (!isfinite(value))
		return json_null();
	if (fabs(value) <= 0x1p53 && value == trunc(value))
		return json_integer((json_int_t)value);
	return json_real(value);
}

json_t *json_unsigned(uint64_t value)
{
	return value <= INT64_MAX ? json_integer((json_int_t)value)
				  : json_sprintf("%" PRIu64, value);
}

void json_print(FILE *stream, json_t *value)
{
	if (!value)
		fail("cannot express the result as JSON");
	/* A failed write is found when the stream is closed. */
	json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG));
	fputc('\n', stream);
	json_decref(value);
}
