perf_common_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library('perf-common', 'compare.c', 'measure.c', 'harness.c'),
  dependencies: math_dep,
)

if is_variable('test_env')
  test('harness',
    executable('test-harness', meson.project_source_root() / 'tests/perf/harness.c',
               dependencies: [criterion_dep, perf_common_dep]),
    env: test_env,
    suite: 'perf',
  )
endif
