/* libFuzzer's entry: the input as a table of times or of rates, with flags that its size picks. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "broadcast/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	int fd = memfd_create("table", 0);
	char path[32];
	struct input_options options = {.message_bytes = 1000, .links.zeros = size % 3};
	struct network network;
	struct problem problem;

	if (fd < 0 || write(fd, bytes, size) != (ssize_t)size)
		abort();
	snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
	options.tables[size % 5 ? TIME : RATE].path = path;
	options.links.where[0] = size % 11 ? NULL : "4=no";
	name_list_add_all(&options.only, size % 7 ? "" : "A,B");
	if (input_read(&options, &network, &problem)) {
		for (int i = 0; i < network.nodes * network.nodes; i++)
			if (network.costs[i] < 0 || !*network.names[i % network.nodes])
				abort();
		network_free(&network);
	}
	input_options_free(&options);
	close(fd);
	return 0;
}
