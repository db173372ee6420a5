# Both read the figures behind a report, which the shared library hides.
foreach name, sources : {
  'diagnosis': ['main.c', 'planted.c'],
  'prediction': ['prediction.c', '../../tests/lib/support/shapes.c'],
}
  program = executable('perf-' + name, sources,
    objects: libworkpool.extract_all_objects(recursive: true),
    include_directories: [lib_include, '../../tests/lib'],
    dependencies: [perf_common_dep, lib_deps],
  )
  benchmark(name, program, suite: 'diagnosis', timeout: 0)
  if is_variable('test_env')
    test('perf-' + name, program, args: '--quick', env: test_env, suite: 'perf', timeout: 300)
  endif
endforeach
