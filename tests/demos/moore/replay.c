/* The fuzzers' seeds and finds, whole and cut off at each byte, through every reader. */
#include <criterion/criterion.h>
#include <glob.h>

#include "fuzz/exercise.h"
#include "support/run.h"

TestSuite(replay, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

Test(replay, each_seed_is_a_graph_and_no_part_of_one_upsets_a_reader)
{
	glob_t seeds;

	cr_assert_eq(glob(SEEDS "/*", 0, NULL, &seeds), 0);
	for (size_t i = 0; i < seeds.gl_pathc; i++) {
		const char *path = seeds.gl_pathv[i], *text = read_file(path);

		cr_assert(exercise_reader(graph_format_of_path(path), NULL, text, strlen(text)),
			  "%s", path);
		for (size_t size = 0; size < strlen(text); size++)
			exercise_reader(graph_format_of_path(path), NULL, text, size);
		for (enum graph_format format = 0; graph_format_names[format]; format++)
			exercise_reader(format, NULL, text, strlen(text));
	}
	globfree(&seeds);
}
