subdir('fuzz')

# Most tests wait for jobs that sleep, so several run at once.
flow_args = under_tsan ? [] : ['--jobs=4']

# Other programs load or start these two, so they are built without a sanitizer.
plain = ['b_sanitize=none']
idle_machine = shared_module('idle-machine', 'idle_machine.c', override_options: plain,
  dependencies: cc.find_library('dl', required: false))
slow_disk = shared_module('slow-disk', 'slow_disk.c', override_options: plain,
  dependencies: cc.find_library('dl', required: false))
srun = executable('srun', 'srun.c', override_options: plain)

test('flow',
  executable('test-flow',
    'advice.c',
    'demo.c',
    'faults.c',
    'fixtures.c',
    'items.c',
    'journal.c',
    'output.c',
    'remote.c',
    'replay.c',
    'results.c',
    'run.c',
    'scheduler.c',
    'simulate.c',
    under_tsan ? [] : 'ssh.c', # it may skip itself, which only Criterion can
    'stopping.c',
    'template.c',
    'terminal.c',
    'work.c',
    'worked.c',
    fuzz_sources,
    c_args: [
      '-DPROGRAM="@0@"'.format(wpool_flow.full_path()),
      '-DSOURCES="@0@"'.format(meson.current_source_dir()),
      '-DIDLE_MACHINE="@0@"'.format(idle_machine.full_path()),
      '-DSLOW_DISK="@0@"'.format(slow_disk.full_path()),
      '-DSRUN="@0@"'.format(srun.full_path()),
      '-DSSHD="@0@"'.format(meson.project_build_root() / 'openssh-server/usr/sbin/sshd'),
      '-DSANITIZED=@0@'.format(sanitized.to_int()),
    ],
    dependencies: [flow_dep, support_dep, criterion_dep],
  ),
  args: flow_args,
  depends: [wpool_flow, idle_machine, slow_disk, srun],
  env: test_env,
  suite: 'flow',
  timeout: 900,
)
