test('broadcast',
  executable('test-broadcast',
    'commands.c',
    'estimate.c',
    'matrix.c',
    'model.c',
    'multicast.c',
    'properties.c',
    'reference.c',
    'roots.c',
    'tables.c',
    'worked.c',
    c_args: [
      '-DPROGRAM="@0@"'.format(wpool_broadcast.full_path()),
      '-DSANITIZED=@0@'.format(sanitized.to_int()),
    ],
    dependencies: [criterion_dep, support_dep, broadcast_dep],
  ),
  depends: wpool_broadcast,
  # ThreadSanitizer is slow, so it gets only the tests that are about threads.
  args: under_tsan ? ['--filter', '*@(pool|replay|compare)*'] : [],
  env: test_env,
  suite: 'broadcast',
  timeout: 600,
)

# Built on request only; docs/moore-formats.md has the commands.
if cc.has_argument('-fsanitize=fuzzer-no-link') and not sanitized
  executable('fuzz-broadcast', 'fuzz.c', broadcast_input_sources, common_reader_sources,
    c_args: [fuzz_checks, '-fsanitize=fuzzer-no-link'],
    link_args: [fuzz_checks, '-fsanitize=fuzzer'],
    dependencies: graph_dep,
    build_by_default: false,
  )
endif
