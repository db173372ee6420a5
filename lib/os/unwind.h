/*
 * A C++ exception that passed through the library would leave other threads working on frames that
 * no longer exist. So a function that calls the user's code in the middle of its own work contains
 * WP_STOP_EXCEPTIONS(). The search for a handler then ends there, and the C++ runtime calls
 * std::terminate() at the throw, as it does on a worker's thread. Backtraces are not affected.
 */
#ifndef WP_OS_UNWIND_H
#define WP_OS_UNWIND_H

#include "os/cpu.h"

/* A personality routine of the Itanium C++ ABI. Only the unwinder calls it. */
int wp_refuse_exceptions(int version, int actions) WP_HIDDEN;

static inline void wp_keep_frame(const char *unused)
{
	(void)unused;
	__asm__ volatile("");
}

/*
 * The function that uses it must be noinline. 0x1b says that the address is relative, in four
 * bytes. The cleanup rules out a tail call, which would take that function's frame off the stack.
 */
#if defined(__ELF__) && defined(__GCC_HAVE_DWARF2_CFI_ASM) && !defined(__arm__)
#define WP_STOP_EXCEPTIONS()                                             \
	__asm__ volatile(".cfi_personality 0x1b, wp_refuse_exceptions"); \
	__attribute__((cleanup(wp_keep_frame), unused)) const char wp_frame_keeper = 0
#else
#define WP_STOP_EXCEPTIONS() ((void)0)
#endif

#endif
