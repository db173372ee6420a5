/*
 * What every header shares.
 *
 * A call that can fail returns 0 or a negative errno value, and changes nothing when it fails.
 * Positive values belong to your tasks. In a forked child, such a call on an inherited pool, or on
 * one of its groups or worklists, returns -ECHILD.
 *
 * No call of libworkpool is a cancellation point. Do not pthread_cancel() a worker, or a thread
 * while it takes part in a loop whose body has one. A task, a loop body or any other callback must
 * return: it may not leave by longjmp() or pthread_exit(). A C++ exception that leaves one ends the
 * program with std::terminate(), on whichever thread it is thrown.
 *
 * A struct that begins with `size` may grow at its end. Start it from its _INIT macro, and a
 * program keeps working with every later library.
 */
#ifndef WORKPOOL_BASE_H
#define WORKPOOL_BASE_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef WPOOL_API
#define WPOOL_API __attribute__((visibility("default")))
#endif

/* clang-format off */
#ifdef __cplusplus
#define WPOOL_BEGIN_DECLS extern "C" {
#define WPOOL_END_DECLS }
#define WPOOL_NOEXCEPT_ noexcept
#define WPOOL_SIZED(type) [] { type zero{}; zero.size = sizeof zero; return zero; }()
#else
#define WPOOL_BEGIN_DECLS
#define WPOOL_END_DECLS
#define WPOOL_NOEXCEPT_
#define WPOOL_SIZED(type) {.size = sizeof(type)}
#endif
/* clang-format on */

/* The release of these headers: major * 10000 + minor * 100 + patch. */
#define WPOOL_VERSION 10200

/* As a timeout: no limit. Timeouts are nanoseconds on the monotonic clock. */
#define WPOOL_FOREVER (-1)

/* As the worker of a task or the owner of an item: whichever comes to it first. */
#define WPOOL_ANY_WORKER (-1)

typedef struct wpool wpool;

/* A running task's handle. It is valid until the task returns, and only on that thread. */
typedef struct wpool_context wpool_context;

/* The place of the next fork. It is valid only on the thread that received it. */
typedef struct wpool_cursor wpool_cursor;

WPOOL_BEGIN_DECLS

/* The WPOOL_VERSION of the library that is loaded. Any thread; never blocks or fails. */
WPOOL_API unsigned wpool_version(void);

WPOOL_END_DECLS

#endif
