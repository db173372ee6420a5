/* A thread's floating-point mode: rounding, traps and flush-to-zero, but not the status flags. */
#ifndef WP_OS_FP_MODE_H
#define WP_OS_FP_MODE_H

#include <stdint.h>

/* No real mode is 0, which therefore means "leave the mode as it is". */
typedef uint64_t wp_fp_mode;

#define WP_FP_MODE_SET (UINT64_C(1) << 63)

#if defined(__x86_64__) || (defined(__i386__) && defined(__SSE__))

#define WP_MXCSR_FLAGS 0x3fU

static inline wp_fp_mode wp_fp_mode_get(void)
{
	uint16_t x87;
	__asm__ volatile("fnstcw %0" : "=m"(x87));
	return WP_FP_MODE_SET | (uint64_t)x87 << 32 | (__builtin_ia32_stmxcsr() & ~WP_MXCSR_FLAGS);
}

static inline void wp_fp_mode_set(wp_fp_mode mode)
{
	uint16_t x87 = (uint16_t)(mode >> 32);
	/* An x87 flag that is already raised would trap as soon as the new mode unmasks it. */
	__asm__ volatile("fnclex\n\tfldcw %0" : : "m"(x87));
	__builtin_ia32_ldmxcsr((uint32_t)mode | (__builtin_ia32_stmxcsr() & WP_MXCSR_FLAGS));
}

#elif defined(__aarch64__)

static inline wp_fp_mode wp_fp_mode_get(void)
{
	uint64_t control;
	__asm__ volatile("mrs %0, fpcr" : "=r"(control));
	return WP_FP_MODE_SET | control;
}

static inline void wp_fp_mode_set(wp_fp_mode mode)
{
	__asm__ volatile("msr fpcr, %0" : : "r"(mode & ~WP_FP_MODE_SET));
}

#else

#include <fenv.h>

/* Standard C can read and set only the rounding. */
static inline wp_fp_mode wp_fp_mode_get(void)
{
	return WP_FP_MODE_SET | (uint32_t)fegetround();
}

static inline void wp_fp_mode_set(wp_fp_mode mode)
{
	fesetround((int)(uint32_t)mode);
}

#endif

/* Changes to `mode`, and returns the argument for the call that changes back. */
static inline wp_fp_mode wp_fp_mode_swap(wp_fp_mode mode)
{
	wp_fp_mode before = mode ? wp_fp_mode_get() : 0;
	if (before != mode)
		wp_fp_mode_set(mode);
	return before;
}

#endif
