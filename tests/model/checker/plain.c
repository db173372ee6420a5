/*
 * The library and the scenarios are compiled with -fsanitize=thread, but linked with these in place
 * of that sanitizer. So Relacy also sees each access that is not atomic.
 */
#include "engine.h"

#define CALLER __builtin_return_address(0)

/* Accesses are matched by their first byte, so a larger one stands for each word in it. */
static void access_range(const char *start, size_t size, bool writes, const void *code)
{
	for (size_t offset = 0; offset < size; offset += sizeof(uintptr_t))
		model_access(start + offset, writes, code);
}

#define HOOK(name, parameters, body)   \
	void __tsan_##name parameters; \
	void __tsan_##name parameters  \
	{                              \
		body;                  \
	}
#define HOOKS_OF_SIZE(prefix, size)                                                       \
	HOOK(prefix##read##size, (void *start), access_range(start, size, false, CALLER)) \
	HOOK(prefix##write##size, (void *start), access_range(start, size, true, CALLER))

/* clang-format off */
HOOKS_OF_SIZE(, 1)
HOOKS_OF_SIZE(, 2)
HOOKS_OF_SIZE(, 4)
HOOKS_OF_SIZE(, 8)
HOOKS_OF_SIZE(, 16)
HOOKS_OF_SIZE(unaligned_, 2)
HOOKS_OF_SIZE(unaligned_, 4)
HOOKS_OF_SIZE(unaligned_, 8)
HOOKS_OF_SIZE(unaligned_, 16)
HOOK(read_range, (void *start, size_t size), access_range(start, size, false, CALLER))
HOOK(write_range, (void *start, size_t size), access_range(start, size, true, CALLER))
HOOK(init, (void), (void)0)
HOOK(func_entry, (void *caller), (void)caller)
HOOK(func_exit, (void), (void)0)
HOOK(atomic_signal_fence, (int order), (void)order)
/* clang-format on */
