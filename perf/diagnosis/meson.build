# --record reads the figures behind a report, which the shared library hides.
perf_diagnosis = executable('perf-diagnosis', 'main.c', 'planted.c',
  objects: libworkpool.extract_all_objects(recursive: true),
  include_directories: lib_include,
  dependencies: [perf_common_dep, lib_deps],
)
benchmark('diagnosis', perf_diagnosis, suite: 'diagnosis', timeout: 0)
if is_variable('test_env')
  test('perf-diagnosis', perf_diagnosis, args: '--quick', env: test_env, suite: 'perf', timeout: 300)
endif
