subdir('fuzz')

# Only the demos have threads. Most other tests wait for jobs that sleep, so several run at once.
flow_args = under_tsan ? ['--filter', 'demo/*'] : ['--jobs=4']

test('flow',
  executable('test-flow',
    'demo.c',
    'faults.c',
    'fixtures.c',
    'journal.c',
    'remote.c',
    'replay.c',
    'run.c',
    'scheduler.c',
    'simulate.c',
    under_tsan ? [] : 'ssh.c', # it may skip itself, which only Criterion can
    'stopping.c',
    'template.c',
    'terminal.c',
    'worked.c',
    fuzz_sources,
    c_args: [
      '-DPROGRAM="@0@"'.format(wpool_flow.full_path()),
      '-DSOURCES="@0@"'.format(meson.current_source_dir()),
      '-DSSHD="@0@"'.format(meson.project_build_root() / 'openssh-server/usr/sbin/sshd'),
      '-DSANITIZED=@0@'.format(sanitized.to_int()),
    ],
    dependencies: [flow_dep, support_dep, criterion_dep],
  ),
  args: flow_args,
  depends: wpool_flow,
  env: test_env,
  suite: 'flow',
  timeout: 900,
)
