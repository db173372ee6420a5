/* The part of Criterion that the tests use, for builds where Criterion itself cannot run. */
#ifndef STANDIN_CRITERION_H
#define STANDIN_CRITERION_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A test, or with no name the defaults of its suite. */
struct standin_test {
	const char *suite, *name;
	void (*body)(void);
	void (*init)(void);
	void (*fini)(void);
	double timeout;
	struct standin_test *next;
};

void standin_register(struct standin_test *test);
_Noreturn void standin_fail(const char *file, int line, const char *condition, const char *format,
			    ...) __attribute__((format(printf, 4, 5)));
void standin_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define STANDIN_REGISTER(id, ...)                                    \
	__attribute__((constructor)) static void id##_register(void) \
	{                                                            \
		static struct standin_test test = {__VA_ARGS__};     \
		standin_register(&test);                             \
	}                                                            \
	struct standin_test

#define TestSuite(group, ...) STANDIN_REGISTER(group, .suite = #group, __VA_ARGS__)
#define Test(group, title, ...)                                            \
	static void group##_##title##_body(void);                          \
	STANDIN_REGISTER(group##_##title, .suite = #group, .name = #title, \
			 .body = group##_##title##_body, __VA_ARGS__);     \
	static void group##_##title##_body(void)

#define cr_assert(condition, ...) \
	((condition) ? (void)0 : standin_fail(__FILE__, __LINE__, #condition, " " __VA_ARGS__))
#define cr_assert_fail(...) standin_fail(__FILE__, __LINE__, "failure", " " __VA_ARGS__)
#define cr_assert_not(condition, ...) cr_assert(!(condition), __VA_ARGS__)
#define cr_assert_null(pointer, ...) cr_assert((pointer) == NULL, __VA_ARGS__)
#define cr_assert_not_null(pointer, ...) cr_assert((pointer) != NULL, __VA_ARGS__)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b), __VA_ARGS__)
#define cr_assert_neq(a, b, ...) cr_assert((a) != (b), __VA_ARGS__)
#define cr_assert_lt(a, b, ...) cr_assert((a) < (b), __VA_ARGS__)
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b), __VA_ARGS__)
#define cr_assert_gt(a, b, ...) cr_assert((a) > (b), __VA_ARGS__)
#define cr_assert_geq(a, b, ...) cr_assert((a) >= (b), __VA_ARGS__)
#define cr_assert_str_eq(a, b, ...) cr_assert(strcmp(a, b) == 0, __VA_ARGS__)
#define cr_assert_str_neq(a, b, ...) cr_assert(strcmp(a, b) != 0, __VA_ARGS__)
#define cr_assert_str_empty(text, ...) cr_assert((text)[0] == '\0', __VA_ARGS__)
#define cr_assert_arr_eq(a, b, size, ...) cr_assert(memcmp(a, b, size) == 0, __VA_ARGS__)
#define cr_assert_float_eq(a, b, margin, ...) \
	cr_assert((a) - (b) <= (margin) && (b) - (a) <= (margin), __VA_ARGS__)
#define cr_log_info(...) standin_log(__VA_ARGS__)

#endif
