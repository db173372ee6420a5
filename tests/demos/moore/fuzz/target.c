/* libFuzzer's entry. The program's name, fuzz-graph-FORMAT, says which reader it feeds. */
#include <errno.h>
#include <string.h>

#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const char *name = strrchr(program_invocation_short_name, '-') + 1;
	enum graph_format format = GRAPH_DETECT;

	while (strcmp(graph_format_names[format], name) != 0)
		format++;
	exercise_reader(format, NULL, bytes, size);
	if (format == GRAPH_TNTP || format == GRAPH_GRAPHML || format == GRAPH_NETWORKX)
		exercise_reader(format, "1,2,length", bytes, size);
	if (format == GRAPH_EDGES || format == GRAPH_CSV)
		exercise_reader(format, size % 2 ? "3,1,4" : "to,from,cost", bytes, size);
	return 0;
}
