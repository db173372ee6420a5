stress_dep = declare_dependency(
  sources: files('history_check.c', 'history_record.c', 'stall.c', 'verdict.c'),
  include_directories: '../../demos',
  dependencies: workpool_racy_dep,
)

stress = executable('stress',
  'batch.c', 'bounds.c', 'callers.c', 'delays.c', 'deque.c', 'digress.c', 'forks.c', 'futures.c',
  'graph.c', 'groups.c', 'host.c', 'loops.c', 'main.c', 'manage.c', 'meetings.c', 'order.c',
  'pipelines.c', 'submitters.c', 'teams.c', 'trial.c', 'worklists.c',
  '../lib/support/churn.c', '../lib/support/load.c',
  include_directories: '../lib',
  dependencies: stress_dep,
  link_args: '-Wl,--wrap=wp_cpus_usable,--wrap=wp_process_barrier_enable,--wrap=wp_process_barrier',
)
test('stress', stress, args: ['--seconds', '4'], suite: 'stress', env: test_env, timeout: 200)

test('history', executable('history', 'history_test.c', dependencies: [stress_dep, criterion_dep]),
  suite: 'stress', env: test_env, timeout: 200)
