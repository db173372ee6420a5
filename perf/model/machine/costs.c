#include "costs.h"

const char *const machine_names[MACHINE_KINDS + 1] = {"server", "two-cores"};

const struct cost_row cost_rows[COSTS + 1] = {
	[COST_ACCESS] = {"access", "an access that hits, with the code around it", {0.3, 0.3}},
	[COST_LOCKED] = {"locked", "more for a locked instruction or a fence", {6, 3}},
	[COST_NEAR] = {"near", "a line transfer within a socket", {70, 20}},
	[COST_FAR] = {"far", "a line transfer between sockets", {200, 20}},
	[COST_COPY] = {"copy", "a reader's turn at a line that is already shared", {20, 20}},
	[COST_PAUSE] = {"pause", "one step of a spin", {30, 30}},
	[COST_CLOCK] = {"clock", "reading the precise clock", {30, 35}},
	[COST_ALLOCATE] = {"allocate", "allocating or freeing a block", {30, 30}},
	[COST_SYSCALL] = {"syscall", "entering and leaving the kernel", {300, 700}},
	[COST_WAKE_CALL] = {"wake-call", "the waker's time for each thread woken", {2500, 8000}},
	[COST_WAKE] = {"wake", "from a wake until the thread runs", {25000, 45000}},
	[COST_SLACK] = {"slack", "how late a timed sleep ends", {50000, 50000}},
	[COST_BARRIER] = {"barrier", "a process-wide barrier that interrupts anyone", {2000, 4600}},
	[COST_BARRIER_CORE] = {"barrier-core", "more for each core that it interrupts", {100, 100}},
	[COST_INTERRUPT] = {"interrupt", "what each of those cores loses", {1000, 3600}},
};
