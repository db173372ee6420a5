#include <ctype.h>
#include <string.h>

#include "common/manual.h"

static void put_roff(FILE *page, const char *text, size_t length)
{
	fputs("\\&", page); /* so that a leading dot is no request */
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '\\')
			fputs("\\e", page);
		else if (text[i] == '-')
			fputs("\\-", page);
		else if (text[i] == '\'')
			fputs("\\(aq", page);
		else
			fputc(text[i] == '\n' ? ' ' : text[i], page);
	}
}

static void put_string(FILE *page, const char *text)
{
	put_roff(page, text, strlen(text));
}

/* Up to a vertical tab or the end. Each line is a paragraph, but indented ones stay as typed. */
static void put_paragraphs(FILE *page, const char *text)
{
	bool verbatim = false;

	while (*text && *text != '\v') {
		size_t length = strcspn(text, "\n\v");
		bool indented = *text == ' ';

		if (length) {
			if (indented != verbatim)
				fputs(indented ? ".PP\n.EX\n" : ".EE\n", page);
			if (!indented)
				fputs(".PP\n", page);
			verbatim = indented;
			put_roff(page, text, length);
			fputc('\n', page);
		}
		text += length + (text[length] == '\n');
	}
	if (verbatim)
		fputs(".EE\n", page);
}

static void put_synopsis(FILE *page, const char *program_name, const struct command *command)
{
	const char *forms = command->argp->args_doc ? command->argp->args_doc : "";

	do {
		size_t length = strcspn(forms, "\n");

		fputs("\\fB", page);
		put_string(page, program_name);
		if (command->name)
			fprintf(page, " %s", command->name);
		fputs("\\fR [\\fIOPTION\\fR...] ", page);
		put_roff(page, forms, length);
		fputs("\n.br\n", page);
		forms += length;
	} while (*forms++);
}

static void put_option(const struct argp_option *option, void *page)
{
	fputs(".TP\n\\fB", page);
	if (option->key > ' ' && option->key < 0x7f)
		fprintf(page, "\\-%c\\fR, \\fB", option->key);
	fputs("\\-\\-", page);
	put_string(page, option->name);
	if (option->arg) {
		bool optional = option->flags & OPTION_ARG_OPTIONAL;

		fputs(optional ? "\\fR[=\\fI" : " \\fI", page);
		put_string(page, option->arg);
		fputs(optional ? "\\fR]" : "", page);
	}
	fputs("\\fR\n", page);
	put_string(page, option->doc ? option->doc : "The same as the option above");
	fputc('\n', page);
}

static void put_command(FILE *page, const struct command *command)
{
	const char *doc = command->argp->doc ? command->argp->doc : "";
	const char *closing = strchr(doc, '\v');

	if (command->name)
		fprintf(page, ".SS %s\n", command->name);
	put_paragraphs(page, doc);
	visit_options(command->argp, put_option, page);
	if (closing)
		put_paragraphs(page, closing + 1);
}

static void put_see_also(FILE *page, const char *own_name)
{
	static const char *const names[] = {"wpool-broadcast", "wpool-elect", "wpool-flow",
					    "wpool-moore", NULL};
	const char *separator = ".SH SEE ALSO\n";

	for (const char *const *name = names; *name; name++) {
		if (strcmp(*name, own_name) == 0)
			continue;
		fprintf(page, "%s\\fB", separator);
		put_string(page, *name);
		fputs("\\fR(1)", page);
		separator = ",\n";
	}
	fputs("\n.PP\nThe manual, in the docs folder of workpool's source, has formats, limits and "
	      "worked examples.\n",
	      page);
}

void man_page_write(FILE *page, const struct program *program)
{
	fputs(".TH ", page);
	for (const char *letter = program->name; *letter; letter++)
		fputc(toupper((unsigned char)*letter), page);
	fprintf(page, " 1 \"\" \"workpool %s\" \"User Commands\"\n", WORKPOOL_VERSION);
	fprintf(page, ".nh\n.ad l\n.SH NAME\n%s \\- %s\n", program->name, program->summary);
	fputs(".SH SYNOPSIS\n", page);
	for (const struct command *command = program->commands; command->run; command++)
		put_synopsis(page, program->name, command);

	fputs(".SH DESCRIPTION\n", page);
	if (unnamed_command(program))
		put_command(page, unnamed_command(program));
	for (const struct command *command = program->commands; command->run; command++)
		if (command->name)
			put_command(page, command);

	fputs(".SH COMMON OPTIONS\n"
	      ".TP\n\\fB\\-\\-help\\fR\nPrint the options and an example\n"
	      ".TP\n\\fB\\-\\-usage\\fR\nPrint a short list of the options\n"
	      ".TP\n\\fB\\-\\-version\\fR\nPrint the version\n"
	      ".SH EXIT STATUS\n"
	      ".TP\n0\nDone.\n"
	      ".TP\n1\nDone, and the answer is bad news.\n"
	      ".TP\n2\nBad usage or input, or out of resources.\n",
	      page);
	put_see_also(page, program->name);
}
