/* Writing a trace in Chrome's trace event format. */
#include "observe/trace.h"

#include <inttypes.h>

struct writer {
	FILE *out;
	int64_t origin;
	uint64_t arrows;
};

/* The bytes of the UTF-8 character that starts here, or 0 if none does. */
static size_t character_length(const unsigned char *at)
{
	if (at[0] < 0x80)
		return 1;
	size_t length = at[0] < 0xc2 || at[0] > 0xf4 ? 0 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
	for (size_t i = 1; i < length; i++)
		if ((at[i] & 0xc0) != 0x80)
			return 0;
	/* Overlong forms, surrogates, and what lies past the last character. */
	bool is_barred = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xed && at[1] >= 0xa0) ||
			 (at[0] == 0xf0 && at[1] < 0x90) || (at[0] == 0xf4 && at[1] >= 0x90);
	return is_barred ? 0 : length;
}

/* A label may be a file's name in another encoding. A byte that is no UTF-8 is read as Latin-1. */
static void write_escaped(FILE *out, const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at;) {
		size_t length = character_length(at);
		if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
			fprintf(out, "\\u%04x", *at++);
		else
			while (length-- > 0)
				fputc(*at++, out);
	}
}

/* In microseconds, and from integers, since the host's locale may have a decimal comma. */
static void write_time(FILE *out, const char *key, int64_t time)
{
	fprintf(out, ",\"%s\":%" PRId64 ".%03" PRId64, key, time / WP_MICROSECOND,
		time % WP_MICROSECOND);
}

static void begin_event(const struct writer *writer, unsigned track, const char *category,
			const char *name, int64_t time)
{
	fprintf(writer->out, ",\n{\"pid\":1,\"tid\":%u,\"cat\":\"%s\",\"name\":\"", track + 1,
		category);
	write_escaped(writer->out, name);
	fputc('"', writer->out);
	write_time(writer->out, "ts", time - writer->origin);
}

/* A viewer draws it between the two spans that enclose its ends. */
static void write_arrow(struct writer *writer, unsigned track, const struct wp_trace_event *event)
{
	writer->arrows++;
	begin_event(writer, (unsigned)event->other, "dependency", "after", event->began);
	fprintf(writer->out, ",\"ph\":\"s\",\"id\":%" PRIu64 "}", writer->arrows);
	begin_event(writer, track, "dependency", "after", event->ended);
	fprintf(writer->out, ",\"ph\":\"f\",\"bp\":\"e\",\"id\":%" PRIu64 "}", writer->arrows);
}

static void write_event(struct writer *writer, unsigned track, const struct wp_trace_event *event)
{
	static const char *const categories[] = {[WP_TRACED_TASK] = "task",
						 [WP_TRACED_STEAL] = "steal",
						 [WP_TRACED_SLEEP] = "sleep",
						 [WP_TRACED_WAIT] = "wait",
						 [WP_TRACED_BLOCK] = "wait"};
	if (event->kind == WP_TRACED_ARROW) {
		if (event->began >= writer->origin)
			write_arrow(writer, track, event);
		return;
	}
	if (event->ended < writer->origin)
		return;
	int64_t began = event->began < writer->origin ? writer->origin : event->began;
	const char *category = categories[event->kind];
	begin_event(writer, track, category,
		    event->kind == WP_TRACED_TASK ? event->label : category, began);
	if (event->kind == WP_TRACED_STEAL) {
		fprintf(writer->out, ",\"ph\":\"i\",\"s\":\"t\",\"args\":{\"from\":%d}}",
			event->other);
	} else {
		write_time(writer->out, "dur", event->ended - began);
		fputs(",\"ph\":\"X\"}", writer->out);
	}
}

static void write_log(struct writer *writer, const struct wp_trace *trace,
		      const struct wp_trace_log *log)
{
	bool is_guest = log->track >= trace->workers;
	if (is_guest && log->count == 0)
		return;
	fprintf(writer->out,
		",\n{\"pid\":1,\"tid\":%u,\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":"
		"\"",
		log->track + 1);
	write_escaped(writer->out, is_guest ? "caller" : trace->name);
	fprintf(writer->out, "-%u\"}}", is_guest ? log->track - trace->workers : log->track);
	for (size_t i = 0; i < log->count; i++)
		write_event(writer, log->track, &log->events[i]);
}

bool wp_trace_write(struct wp_trace *trace, FILE *out)
{
	uint64_t work = wp_summary_work(&trace->summary), span = wp_summary_span(&trace->summary);
	fputs("{\"traceEvents\":[\n{\"pid\":1,\"ph\":\"M\",\"name\":\"process_name\","
	      "\"args\":{\"name\":\"workpool\"}}",
	      out);
	struct writer writer = {.out = out, .origin = wp_trace_began(trace)};
	uint64_t dropped = 0;
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		write_log(&writer, trace, log);
		dropped += log->dropped;
	}
	fputs("\n],\"displayTimeUnit\":\"ns\",\"otherData\":{", out);
	if (span > 0)
		fprintf(out,
			"\"work_ns\":%" PRIu64 ",\"span_ns\":%" PRIu64 ",\"parallelism\":%" PRIu64
			".%02" PRIu64 ",\"at_least\":%s,",
			work, span, work / span, work % span * 100 / span,
			wp_summary_is_exact(&trace->summary) ? "false" : "true");
	fprintf(out, "\"dropped_events\":%" PRIu64 "}}\n", dropped);
	return fflush(out) == 0 && !ferror(out);
}
