#include "show/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/json.h"
#include "common/text.h"

enum {
	MAX_LEADERS_SHOWN = 8
};

char *report_title(const struct report *report)
{
	const struct election *election = report->election;
	uint32_t n = election->network->n;
	const char *one = is_anonymous(election->algorithm) ? "anonymous node" : "process";
	const char *plural = is_anonymous(election->algorithm) ? "s" : "es";

	return xasprintf("%s on %s of %u %s%s", election->algorithm->title, report->network_name, n,
			 one, n == 1 ? "" : plural);
}

static void print_label(FILE *stream, const char *label)
{
	fprintf(stream, "%-17s", label);
}

static void print_position(FILE *stream, const struct report *report, uint32_t position)
{
	struct vertex_text scratch;

	fprintf(stream, "%u", position);
	if (report->graph) {
		fputs(" (vertex ", stream);
		put_terminal(stream, graph_vertex_name(report->graph, position, &scratch));
		fputc(')', stream);
	}
}

static void print_leaders(FILE *stream, const struct report *report)
{
	const struct election *election = report->election;
	uint32_t leaders = report->judgement->leaders, shown = 0;

	print_label(stream, leaders > 1 ? "leaders" : "leader");
	for (uint32_t v = 0; v < election->network->n && shown < MAX_LEADERS_SHOWN; v++) {
		if (report->outcome->verdicts[v] != LEADER)
			continue;
		fputs(shown++ ? "; position " : "position ", stream);
		print_position(stream, report, v);
		if (election->uids)
			fprintf(stream, ", UID %" PRIu64, election->uids[v]);
	}
	if (shown < leaders)
		fprintf(stream, "; and %u more", leaders - shown);
	if (leaders == 0)
		fputs(report->outcome->verdicts[0] == IMPOSSIBLE ? "impossible" : "none", stream);
	fputc('\n', stream);
}

static void print_classes(FILE *stream, const struct report *report)
{
	const struct judgement *judgement = report->judgement;

	print_label(stream, "look alike");
	for (uint32_t rank = 0; rank < judgement->classes; rank++) {
		const char *before = rank ? " {" : "{";

		for (uint32_t v = 0; v < report->election->network->n; v++) {
			if (judgement->ranks[v] == rank) {
				fputs(before, stream);
				print_position(stream, report, v);
				before = ", ";
			}
		}
		fputc('}', stream);
	}
	fputc('\n', stream);
}

static void print_measure(FILE *stream, const char *label, uint64_t count, const char *unit,
			  struct range bounds)
{
	print_label(stream, label);
	fprintf(stream, "%" PRIu64 "%s", count, unit);
	/* A bound that was too great to work out says nothing. */
	if (bounds.least < bounds.most && bounds.most < UINT64_MAX) {
		if (bounds.least)
			fprintf(stream, " (bounds: %" PRIu64 " to %" PRIu64 ")", bounds.least,
				bounds.most);
		else
			fprintf(stream, " (bound: %" PRIu64 ")", bounds.most);
	}
	fputc('\n', stream);
}

static void print_count(FILE *stream, const char *label, uint64_t count, struct range bounds)
{
	print_measure(stream, label, count, "", bounds);
}

static void print_bits(FILE *stream, const char *label, uint64_t bits, struct range bounds)
{
	print_measure(stream, label, bits, bits == 1 ? " bit" : " bits", bounds);
}

static void print_announcement(FILE *stream, const struct report *report)
{
	const struct outcome *outcome = report->outcome;

	print_label(stream, "announcement");
	fprintf(stream, "%" PRIu64 " more message%s; %u of %u halted", outcome->announcements,
		outcome->announcements == 1 ? "" : "s", outcome->halted,
		report->election->network->n);
	if (outcome->halted)
		fprintf(stream, " by %s %" PRIu64, time_unit(report->election), outcome->last_halt);
	fputc('\n', stream);
}

static void print_check(FILE *stream, const struct report *report)
{
	const struct judgement *judgement = report->judgement;

	print_label(stream, "check");
	for (size_t i = 0; i < judgement->finding_count; i++) {
		if (i > 0)
			print_label(stream, "");
		fprintf(stream, "%s%s\n", i ? "" : "failed: ", judgement->findings[i]);
	}
	if (judgement->finding_count)
		return;
	if (judgement->leaders == 0)
		fputs("passed: nodes that look alike act alike, so no algorithm can elect one\n",
		      stream);
	else if (judgement->bounds.messages.most || judgement->bounds.decided.most)
		fputs("passed: one leader, the right one, within the bounds\n", stream);
	else
		fputs("passed: one leader, the right one; no bounds apply\n", stream);
}

bool report_is_symmetric(const struct report *report)
{
	return report->judgement->ranks &&
	       report->judgement->classes < report->election->network->n;
}

void report_print(FILE *stream, const struct report *report)
{
	const struct election *election = report->election;
	const struct outcome *outcome = report->outcome;
	const struct bounds *bounds = &report->judgement->bounds;
	char *title = report_title(report);

	put_terminal(stream, title);
	fputc('\n', stream);
	free(title);
	print_leaders(stream, report);
	if (report_is_symmetric(report))
		print_classes(stream, report);
	if (election->algorithm->rounds.needs_diameter)
		print_count(stream, "diameter bound", election->diameter, exactly(0));
	if (outcome->decided)
		print_count(stream, has_rounds(election) ? "decided in round" : "decided in tick",
			    outcome->decided, bounds->decided);
	if (has_rounds(election))
		print_count(stream, "last round", outcome->last_round, bounds->last_round);
	else if (election->max_delay)
		print_count(stream, "ticks", outcome->last_round, exactly(0));
	print_count(stream, "messages", outcome->messages, bounds->messages);
	if (election->announce)
		print_announcement(stream, report);
	if (outcome->lost)
		print_count(stream, "of them lost", outcome->lost, exactly(0));
	print_bits(stream, "largest message", outcome->message_bits, bounds->message_bits);
	print_bits(stream, "peak state", outcome->state_bits, bounds->state_bits);
	if (is_anonymous(election->algorithm))
		print_bits(stream, "total sent", outcome->total_bits, bounds->total_bits);
	print_check(stream, report);
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
	json_object_set_new(object, key, json_unsigned(count));
}

static void add_leaders(json_t *json, const struct report *report)
{
	const struct election *election = report->election;
	json_t *positions = json_array(), *uids = election->uids ? json_array() : NULL;
	json_t *names = report->graph ? json_array() : NULL;
	struct vertex_text scratch;

	for (uint32_t v = 0; v < election->network->n; v++) {
		if (report->outcome->verdicts[v] != LEADER)
			continue;
		json_array_append_new(positions, json_integer(v));
		if (election->uids)
			json_array_append_new(uids, json_unsigned(election->uids[v]));
		if (report->graph)
			json_array_append_new(
				names, json_text(graph_vertex_name(report->graph, v, &scratch)));
	}
	json_object_update_new(json, json_pack("{so so* so*}", "leaders", positions, "leader_uids",
					       uids, "leader_names", names));
}

static void add_rounds(json_t *json, const struct report *report)
{
	const struct outcome *outcome = report->outcome;

	json_object_set_new(json, "decided",
			    outcome->decided ? json_unsigned(outcome->decided) : json_null());
	set_count(json, "last_round", outcome->last_round);
	set_count(json, "busy_rounds", outcome->busy_rounds);
	set_count(json, "lost", outcome->lost);
	if (report->election->algorithm->rounds.needs_diameter)
		set_count(json, "diameter", report->election->diameter);
	if (!report->election->announce)
		return;
	set_count(json, "announcement_messages", outcome->announcements);
	set_count(json, "halted", outcome->halted);
	json_object_set_new(json, "last_halt",
			    outcome->halted ? json_unsigned(outcome->last_halt) : json_null());
}

static void add_verdicts(json_t *json, const struct report *report)
{
	json_t *verdicts = json_array();

	for (uint32_t v = 0; v < report->election->network->n; v++)
		json_array_append_new(verdicts,
				      json_string(verdict_name(report->outcome->verdicts[v])));
	json_object_set_new(json, "verdicts", verdicts);
}

static void add_classes(json_t *json, const struct report *report)
{
	json_t *classes = json_array();

	for (uint32_t rank = 0; rank < report->judgement->classes; rank++)
		json_array_append_new(classes, json_array());
	for (uint32_t v = 0; v < report->election->network->n; v++)
		json_array_append_new(json_array_get(classes, report->judgement->ranks[v]),
				      json_integer(v));
	json_object_set_new(json, "classes", classes);
}

json_t *report_json(const struct report *report)
{
	const struct election *election = report->election;
	json_t *json = json_object(), *findings = json_array();

	json_object_set_new(json, "algorithm", json_string(election->algorithm->name));
	json_object_set_new(json, "engine", json_string(report->engine));
	set_count(json, "processes", election->network->n);
	set_count(json, "arcs", election->network->arcs);
	add_leaders(json, report);
	set_count(json, "messages", report->outcome->messages);
	if (is_anonymous(election->algorithm) || election->announce)
		add_verdicts(json, report);
	if (is_anonymous(election->algorithm))
		add_classes(json, report);
	else
		add_rounds(json, report);
	if (election->max_delay)
		set_count(json, "ticks", report->outcome->last_round);
	set_count(json, "largest_message_bits", report->outcome->message_bits);
	set_count(json, "peak_state_bits", report->outcome->state_bits);
	set_count(json, "total_bits", report->outcome->total_bits);
	for (size_t i = 0; i < report->judgement->finding_count; i++)
		json_array_append_new(findings, json_text(report->judgement->findings[i]));
	json_object_set_new(json, "check_passed", json_boolean(json_array_size(findings) == 0));
	json_object_set_new(json, "findings", findings);
	json_object_set_new(json, "seconds", json_real(report->seconds));
	return json;
}
