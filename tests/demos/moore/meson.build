subdir('fuzz')

test('moore',
  executable('test-moore',
    'adaptive.c',
    'arithmetic.c',
    'fixtures.c',
    'generate.c',
    'program.c',
    'properties.c',
    'replay.c',
    'verify.c',
    fuzz_sources,
    c_args: [
      '-DPROGRAM="@0@"'.format(wpool_moore.full_path()),
      '-DSEEDS="@0@"'.format(meson.current_source_dir() / 'fuzz/seeds'),
    ],
    dependencies: [moore_dep, support_dep, criterion_dep],
  ),
  depends: wpool_moore,
  env: test_env,
  suite: 'moore',
  timeout: 900,
)
