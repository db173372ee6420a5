/* Writing a trace in Chrome's trace event format. */
#include "pool/pool.h"

#include <inttypes.h>

static void write_escaped(FILE *out, const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at; at++)
		if (*at < ' ' || *at == '"' || *at == '\\')
			fprintf(out, "\\u%04x", *at);
		else
			fputc(*at, out);
}

/* In microseconds, and from integers, since the host's locale may have a decimal comma. */
static void write_time(FILE *out, const char *key, int64_t time)
{
	fprintf(out, ",\"%s\":%" PRId64 ".%03" PRId64, key, time / WP_MICROSECOND,
		time % WP_MICROSECOND);
}

static void write_event(FILE *out, unsigned worker, const struct wp_trace_event *event,
			int64_t origin)
{
	static const char *const categories[] = {[WP_TRACED_TASK] = "task",
						 [WP_TRACED_STEAL] = "steal",
						 [WP_TRACED_SLEEP] = "sleep"};
	if (event->ended < origin)
		return;
	int64_t began = event->began < origin ? origin : event->began;
	fprintf(out, ",\n{\"pid\":1,\"tid\":%u,\"cat\":\"%s\",\"name\":\"", worker + 1,
		categories[event->kind]);
	write_escaped(out, event->label);
	fputc('"', out);
	write_time(out, "ts", began - origin);
	if (event->kind == WP_TRACED_STEAL) {
		fprintf(out, ",\"ph\":\"i\",\"s\":\"t\",\"args\":{\"from\":%d}}", event->victim);
	} else {
		write_time(out, "dur", event->ended - began);
		fputs(",\"ph\":\"X\"}", out);
	}
}

static void write_worker(FILE *out, const wpool *pool, unsigned index)
{
	const struct wp_worker *worker = &pool->workers[index];
	fprintf(out, ",\n{\"pid\":1,\"tid\":%u,\"ph\":\"M\",\"name\":\"thread_name\",", index + 1);
	fputs("\"args\":{\"name\":\"", out);
	write_escaped(out, pool->name);
	fprintf(out, "-%u\"}}", index);
	for (size_t i = 0; i < worker->trace.count; i++)
		write_event(out, index, &worker->trace.events[i], pool->trace.began);
}

bool wp_trace_write(const wpool *pool, FILE *out)
{
	fputs("{\"traceEvents\":[\n{\"pid\":1,\"ph\":\"M\",\"name\":\"process_name\","
	      "\"args\":{\"name\":\"workpool\"}}",
	      out);
	uint64_t dropped = 0;
	for (unsigned i = 0; i < wp_pool_started(pool); i++) {
		write_worker(out, pool, i);
		dropped += pool->workers[i].trace.dropped;
	}
	fprintf(out,
		"\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped_events\":%" PRIu64 "}}\n",
		dropped);
	return fflush(out) == 0 && !ferror(out);
}
