bench_broadcast = executable('bench-broadcast', 'bench.c',
                             dependencies: [perf_common_dep, broadcast_dep])
benchmark('broadcast', bench_broadcast, suite: 'broadcast', timeout: 0)

if is_variable('test_env')
  test('broadcast benchmark', bench_broadcast, args: '--quick', env: test_env, suite: 'perf',
       timeout: 300)
endif
