perf_elect = executable('perf-elect', 'barrier.c', 'main.c',
  c_args: '-DPROGRAM="@0@"'.format(wpool_elect.full_path()),
  dependencies: [elect_dep, perf_common_dep, dependency('threads')],
)
benchmark('elect', perf_elect, depends: wpool_elect, suite: 'elect', timeout: 0)
if is_variable('test_env')
  test('perf-elect', perf_elect, args: '--quick', depends: wpool_elect, env: test_env,
    suite: 'perf', timeout: 300)
endif
