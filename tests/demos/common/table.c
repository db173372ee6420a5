#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/table.h"
#include "support/run.h"

TestSuite(table, .timeout = 120, .init = scratch_enter, .fini = scratch_leave);

enum {
	NAME,
	COST
};
enum header {
	OPTIONAL,
	REQUIRED
};

/* The rows as "line:name=cost ", or the problem. */
static const char *read_bytes(const char *bytes, size_t size, enum header header)
{
	static struct problem result;
	struct table_column columns[] = {{"name", true, 0}, {"cost", false, 0}};
	struct table_layout layout = {columns, COUNT_OF(columns),
				      .header_required = header == REQUIRED};

	write_bytes("t", bytes, size);

	struct table *table = table_open("t", &layout, &result);
	struct table_row row;
	size_t used = 0;

	if (table && !table_header(table)) {
		columns[NAME].index = 0;
		columns[COST].index = 1;
	}
	while (table && table_next(table, &row, &result) > 0) {
		struct decimal cost = {0};

		if (columns[COST].index >= 0 &&
		    !table_number(table, &row, columns[COST].index, "cost", &cost, &result))
			break;
		used += (size_t)snprintf(result.text + used, sizeof result.text - used,
					 "%zu:%s=%g ", row.line,
					 table_cell(&row, columns[NAME].index).text, cost.value);
	}
	table_close(table);
	return result.text;
}

static void assert_rows(const char *const (*cases)[2], size_t count, enum header header)
{
	for (size_t i = 0; i < count; i++) {
		const char *rows = read_bytes(cases[i][0], strlen(cases[i][0]), header);

		cr_assert_str_eq(rows, cases[i][1], "case %zu gives '%s'", i, rows);
	}
}

static void assert_problem(const char *text, enum header header, const char *words)
{
	assert_contains(read_bytes(text, strlen(text), header), words);
}

Test(table, files_as_people_save_them_give_the_same_rows)
{
	static const char *const cases[][2] = {
		{"name,cost\na,1.5\nb,2", "2:a=1.5 3:b=2 "},
		{"\xef\xbb\xbfName;COST\r\na;1,5\r\nb;2\r\n", "2:a=1.5 3:b=2 "},
		{"name\tcost\ra\t1,5\rb\t2\r", "2:a=1.5 3:b=2 "},
		{" Cost , note, NAME \n 1.5 ,x;y, \" a \"\n2\xc2\xa0,,b,,\n", "2:a=1.5 3:b=2 "},
		{"Costs, in euros\n\n;\nname;cost\n;\na;1,5\n \nb;2\n", "6:a=1.5 8:b=2 "},
		{"Name\nname,cost\na,1\n", "3:a=1 "},
		{"sep=;\nname;cost\na;1.5\n", "3:a=1.5 "},
		{"\"name\",\"cost\"\n\"a,\"\"\r\nb\",\"1,5\"\nc,2\n", "2:a,\"\nb=1.5 4:c=2 "},
		{"name,cost\necho \"hi\",1\n", "2:echo \"hi\"=1 "},
		{"name\necho a,b; c\n\"x,y\"\n", "2:echo a,b; c=0 3:x,y=0 "},
	};

	assert_rows(cases, COUNT_OF(cases), REQUIRED);
	assert_rows(cases, COUNT_OF(cases), OPTIONAL);
}

Test(table, without_a_header_the_rows_show_the_delimiter)
{
	static const char *const cases[][2] = {
		{"a,1\nb,2\n", "1:a=1 2:b=2 "},         {"a;1,5\nb;2,5\n", "1:a=1.5 2:b=2.5 "},
		{"a,1\nb;c,2\n", "1:a=1 2:b;c=2 "},     {"a,\t1\nb,\t2\n", "1:a=1 2:b=2 "},
		{"a,1,x;y\nb,2,x;y\n", "1:a=1 2:b=2 "}, {"a, b;1\nc, d;2\n", "1:a, b=1 2:c, d=2 "},
		{"cost,1\nb,2\n", "1:cost=1 2:b=2 "},
	};

	assert_rows(cases, COUNT_OF(cases), OPTIONAL);
}

Test(table, other_numbers_settle_what_may_be_a_thousands_separator)
{
	static const char *const cases[][2] = {
		{"a,1.234\n", "1:a=1.234 "},
		{"a;1,234\n", "1:a=1.234 "},
		{"a;0.234\n", "1:a=0.234 "},
		{"a;1.234\nb;1.5\n", "1:a=1.234 2:b=1.5 "},
		{"a\t1,234\nb\t1,5\n", "1:a=1.234 2:b=1.5 "},
	};

	assert_rows(cases, COUNT_OF(cases), OPTIONAL);
	assert_problem("a;1.234\n", OPTIONAL, "t:1: cost '1.234' is ambiguous");
	assert_problem("a,\"1,234\"\n", OPTIONAL, "ambiguous");
	assert_problem("a\t1,234\n", OPTIONAL, "ambiguous");
	assert_problem("a;1,234\nb;1.5\n", OPTIONAL, "ambiguous");
	assert_problem("a;1.234,5\n", OPTIONAL, "thousands separator");
}

Test(table, bad_input_names_its_line_and_cause)
{
	assert_problem("", REQUIRED, "the table is empty");
	assert_problem("Title\nwho,cost\na,1\n", REQUIRED, "t:2: a column is missing");
	assert_problem("name,cost,Cost\n", REQUIRED, "t:1: columns 2 ('cost') and 3 ('Cost')");
	assert_problem("name,cost\na,1,5\n", REQUIRED, "t:2: the row has 3 cells");
	assert_problem("name,cost\na\n", REQUIRED, "t:2: cost is empty");
	assert_problem("name,cost\na,NaN\n", REQUIRED, "t:2: cost is 'NaN'");
	assert_problem("name,cost\n\"a,1\nb,2\n", REQUIRED, "t:2: a quote is never closed");
	assert_problem("name,cost\n\"a\" b,1\n", REQUIRED, "t:2: text follows a closing quote");
	assert_problem("name,cost\nK\xf6ln,1\n", REQUIRED, "t:2: 'K\xf6ln' is not UTF-8");
	assert_problem("a,1\nname,cost\nb,2\n", OPTIONAL, "t:2: this looks like the header");
	assert_problem("a,x;y\nb,x;y\n", OPTIONAL, "t: the rows split evenly at ',' and at ';'");
	assert_contains(read_bytes("\xff\xfen\0a\0", 6, REQUIRED), "save the file as UTF-8");
	assert_contains(read_bytes("a,1\nb\0,2", 8, OPTIONAL), "t:2: found a NUL byte");
}

/* Each row with its cells between bars, or the problem. */
static const char *read_cells(const char *text)
{
	static struct problem result;
	struct table_row row;

	write_file("t", text);

	struct table *table = table_open("t", &(struct table_layout){0}, &result);
	char *end = result.text;

	while (table && table_next(table, &row, &result) > 0)
		for (size_t i = 0; i < row.count; i++)
			end += sprintf(end, "%s%c", row.cells[i].text, "| "[i + 1 == row.count]);
	table_close(table);
	return result.text;
}

Test(table, the_delimiter_gives_header_and_rows_one_width)
{
	cr_assert_str_eq(read_cells("name,layers\na,8;16\nb,16;32\n"),
			 "name|layers a|8;16 b|16;32 ");
	cr_assert_str_eq(read_cells("name;tags\na;x,y\nb;y,z\n"), "name|tags a|x,y b|y,z ");
}

static void write_repeated(const char *text, size_t times)
{
	FILE *file = fopen("t", "w");

	while (times--)
		fputs(text, file);
	cr_assert_eq(fclose(file), 0);
}

Test(table, rows_stream_with_their_line_numbers)
{
	struct problem problem;
	struct table_row row;

	write_repeated("\"a long\r\nname\";2,5\r\n\r\n", 60000);

	struct table *table = table_open("t", &(struct table_layout){0}, &problem);

	for (size_t i = 0; i < 60000; i++)
		if (table_next(table, &row, &problem) != 1 || row.line != 1 + 3 * i ||
		    row.count != 2 || strcmp(row.cells[0].text, "a long\nname") != 0)
			cr_assert_fail("row %zu is wrong", i);
	table_close(table);
}

Test(table, a_row_without_end_is_refused_at_the_limit)
{
	struct problem problem;
	struct table_row row;

	write_repeated("\"a cell that goes on and on\n\",", TABLE_MAX_COLUMNS + 2);

	struct table *table = table_open("t", &(struct table_layout){0}, &problem);

	cr_assert_eq(table_next(table, &row, &problem), -1);
	assert_contains(problem.text, "t:1: the row is over the limit of 65536 cells");
	table_close(table);
}

Test(table, a_file_that_cannot_be_read_is_named)
{
	struct problem problem;

	cr_assert_null(table_open("no such file", &(struct table_layout){0}, &problem));
	assert_contains(problem.text, "no such file: cannot read");
	cr_assert_null(table_open(".", &(struct table_layout){0}, &problem));
	assert_contains(problem.text, "Is a directory");
}
