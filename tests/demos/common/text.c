#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/decimal.h"
#include "common/json.h"
#include "common/random.h"
#include "common/text.h"

TestSuite(text, .timeout = 120);

static void assert_written(void (*put)(FILE *, const char *), const char *text, const char *wanted)
{
	char written[128] = "";
	FILE *stream = fmemopen(written, sizeof written, "w");

	put(stream, text);
	fclose(stream);
	cr_assert_str_eq(written, wanted, "'%s', not '%s'", written, wanted);
}

Test(text, a_terminal_gets_no_control_character)
{
	assert_written(put_terminal, "Köln\033[2J\x7f\xc2\x9b\xff",
		       "Köln\\x1b[2J\\x7f\\xc2\\x9b\\xff");
	cr_assert_eq(terminal_width("Köln\n"), 8);
	cr_assert_eq(terminal_width("東京"), 4);
	cr_assert_eq(terminal_width("Ko\xcc\x88ln"), 4);
}

Test(text, a_csv_cell_is_never_a_formula)
{
	assert_written(put_csv, "plain", "plain");
	assert_written(put_csv, "-3.5", "-3.5");
	assert_written(put_csv, "-3+A1", "'-3+A1");
	assert_written(put_csv, "=f(\"a\",b)", "\"'=f(\"\"a\"\",b)\"");
	assert_written(put_csv, "a\nb", "\"a\nb\"");
}

Test(text, xml_gets_no_markup_and_no_forbidden_character)
{
	assert_written(put_xml, "<a b=\"'&\">é", "&lt;a b=&quot;&apos;&amp;&quot;&gt;é");
	assert_written(put_xml, "\x01\xef\xbf\xbf\xe9", "\ufffd\ufffd\ufffd");
}

Test(text, only_shortest_forms_of_real_characters_are_utf8)
{
	cr_assert(utf8_valid("aé€\xf4\x8f\xbf\xbf"));
	cr_assert_not(utf8_valid("\xc0\x80") || utf8_valid("\xe0\x9f\xbf") ||
		      utf8_valid("\xed\xa0\x80") || utf8_valid("\xf4\x90\x80\x80") ||
		      utf8_valid("\xe2\x82"));
}

Test(text, json_takes_any_text_and_any_number)
{
	json_t *values = json_pack("[oooo]", json_text("a\xff"), json_number(3), json_number(0.5),
				   json_number(NAN));
	char *written = json_dumps(values, 0);

	cr_assert_str_eq(written, "[\"a\ufffd\", 3, 0.5, null]");
	free(written);
	json_decref(values);
}

Test(text, decimals_are_read_exactly)
{
	static const struct {
		const char *text;
		int64_t digits;
		int places;
	} cases[] = {
		{"0", 0, 0},           {"-0.00e-9", 0, 0},
		{"1.50", 15, 1},       {"2e3", 2000, 0},
		{"-.27e+1", -27, 1},   {"+100.", 100, 0},
		{"0.001002", 1002, 6}, {"1.0000000000000000000000000", 1, 0},
		{"1e-300", 1, 300},    {"9223372036854775807", INT64_MAX, 0},
	};
	struct decimal number;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		cr_assert(decimal_parse(cases[i].text, strlen(cases[i].text), '.', &number));
		cr_assert(number.exact && number.digits == cases[i].digits &&
				  number.places == cases[i].places,
			  "%s", cases[i].text);
		cr_assert_eq(number.value, strtod(cases[i].text, NULL));
	}
	cr_assert(decimal_parse("9223372036854775808,5", 21, ',', &number));
	cr_assert(!number.exact && number.value == 0x1p63);
}

Test(text, what_is_no_finite_decimal_is_refused)
{
	static const char *const cases[] = {
		"",    ".",   "-",   "1e",    "e1",  "nan",          "inf",
		"0x1", "1 2", "1,5", "1.2.3", "+-1", "1e99999999999"};
	struct decimal number;

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_assert_not(decimal_parse(cases[i], strlen(cases[i]), '.', &number), "%s",
			      cases[i]);
}

Test(text, decimals_are_written_exactly)
{
	cr_assert_str_eq(decimal_format(1500, 3).text, "1.5");
	cr_assert_str_eq(decimal_format(-5, 3).text, "-0.005");
	cr_assert_str_eq(decimal_format(0, 3).text, "0");
	cr_assert_str_eq(decimal_format(INT64_MIN, 1).text, "-922337203685477580.8");
}

Test(text, splitmix64_gives_its_known_first_draw)
{
	uint64_t state = 0;

	cr_assert_eq(random_next(&state), 0xe220a8397b1dcdaf);
}
