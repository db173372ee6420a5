nettle_dep = dependency('nettle', required: false)
if not nettle_dep.found()
  subdir_done()
endif

# Compiled once, so that every runtime's tasks run the same machine code.
kernels = static_library('perf-kernels',
  'kernels/burn.c', 'kernels/cholesky.c', 'kernels/graph.c', 'kernels/queens.c',
  'kernels/sort.c', 'kernels/tally.c', 'kernels/uts.c',
  dependencies: [nettle_dep, math_dep],
)
subdir('runners')

suite_program = executable('suite', 'catalog.c', 'charts.c', 'main.c', 'reports.c', 'results.c',
  c_args: [
    '-DRUNNER_FOLDER="@0@"'.format(meson.current_build_dir() / 'runners'),
    '-DBUILT_RUNNERS="@0@"'.format(','.join(runners.keys())),
    '-DCOMPILER="@0@ @1@"'.format(cc.get_id(), cc.version()),
  ],
  link_with: kernels,
  dependencies: [common_dep, perf_common_dep],
)
alias_target('perf-suite', suite_program, runner_programs)

benchmark('suite', suite_program, args: '--sweep', depends: runner_programs, suite: 'suite',
          timeout: 0)

# The suite starts its runners itself, which it cannot do through an emulator.
if is_variable('test_env') and not meson.is_cross_build()
  test('suite', suite_program,
    args: ['--quick', '--sweep', '--topologies=all', '--out', meson.current_build_dir() / 'quick'],
    depends: runner_programs,
    env: test_env,
    suite: 'perf',
    timeout: 300,
  )
endif
