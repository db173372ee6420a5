/* The part of a thread's stack that its tasks may use. Stacks grow downwards. */
#ifndef WP_OS_STACK_H
#define WP_OS_STACK_H

#include <stddef.h>
#include <stdint.h>

/* Some C libraries default to less than a task written for the main thread expects. */
#define WP_USUAL_STACK ((size_t)8 << 20)

/* The address of a local variable would not do: a sanitizer may keep those elsewhere. */
#define wp_stack_position() ((uintptr_t)__builtin_frame_address(0))

/* Gives the system the pages of this thread's stack from `end` up to near the caller's frame. */
void wp_stack_give_back(uintptr_t end);

#endif
