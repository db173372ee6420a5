flow_job = executable('flow-job', 'job.c')

perf_flow = executable('perf-flow',
  'commands.c', 'demos.c', 'instances.c', 'main.c', 'quality.c', 'scale.c', 'tuning.c',
  c_args: [
    '-DPROGRAM="@0@"'.format(wpool_flow.full_path()),
    '-DJOB="@0@"'.format(flow_job.full_path()),
  ],
  dependencies: [flow_dep, perf_common_dep],
)

benchmark('flow', perf_flow, depends: [wpool_flow, flow_job], suite: 'flow', timeout: 0)

# It starts wpool-flow itself, which it cannot do through an emulator.
if is_variable('test_env') and not meson.is_cross_build()
  test('flow-benchmarks', perf_flow,
    args: '--quick',
    depends: [wpool_flow, flow_job],
    env: test_env,
    suite: 'perf',
    timeout: 120,
  )
endif
