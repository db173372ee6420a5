if not have_borrowers
  subdir_done()
endif

perf_lend = executable('perf-lend', 'main.c',
  include_directories: '../../demos',
  dependencies: [workpool_dep, perf_common_dep, borrower_deps],
)
benchmark('lend', perf_lend, args: '--rounds=21', suite: 'lend', timeout: 0)
if is_variable('test_env') and not sanitized
  test('perf-lend', perf_lend, args: '--quick', env: test_env, suite: 'perf', timeout: 300)
endif
