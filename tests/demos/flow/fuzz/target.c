/* libFuzzer's entry. EXERCISE names what it feeds. */
#include "exercise.h"
#include "flow/system/guard.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#ifndef EXERCISE
#define EXERCISE exercise_journal
#endif

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	(void)argc;
	(void)argv;
	guard_start(true, -1);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	EXERCISE(bytes, size);
	return 0;
}
