if have_demos
  program_args = ['-DPROGRAM="@0@"'.format(wpool_moore.full_path())]
  # Declared in every build, so that the linter knows its flags.
  test_mpi_absent = executable('test-mpi-absent', 'absent.c',
    c_args: program_args,
    dependencies: [support_dep, criterion_dep],
    build_by_default: not have_mpi,
  )
  if not have_mpi
    test('mpi-absent', test_mpi_absent, depends: wpool_moore, env: test_env, suite: 'mpi',
      timeout: 120)
  endif
endif

if not have_mpi or meson.is_cross_build() or not find_program('mpiexec', required: false).found()
  subdir_done()
endif

launch = find_program('launch')
# Ranks that share their cores with other tests take many times as long.
mpi_test = {'env': test_env, 'suite': 'mpi', 'is_parallel': false, 'timeout': 300}

test_mpi = executable('test-mpi',
  'balance.c', 'delivery.c', 'failure.c', 'host.c', 'main.c', 'rig.c', 'spy.c',
  include_directories: lib_include,
  dependencies: [workpool_mpi_dep, dependency('threads')],
)
foreach ranks : sanitized ? ['3'] : ['1', '2', '3', '4']
  test('mpi-on-' + ranks, launch, args: [ranks, test_mpi], kwargs: mpi_test)
endforeach
test('mpi-single-threaded', launch, args: ['2', test_mpi, '--single-threaded'], kwargs: mpi_test)

frozen_mpi = executable('release_1_0', 'release_1_0.c', dependencies: workpool_mpi_dep)
test('mpi-release-1.0', launch, args: ['2', frozen_mpi], kwargs: mpi_test)

if not sanitized and get_option('default_library') != 'static'
  test('mpi-symbols', find_program('symbols.sh'),
    args: [
      get_option('default_library') == 'both' ? libworkpool_mpi.get_shared_lib() : libworkpool_mpi,
      meson.project_source_root() / 'include/workpool/mpi.h',
      frozen_mpi,
    ],
    suite: 'mpi', timeout: 60)
endif

if not have_demos
  subdir_done()
endif

program_args += '-DLAUNCH="@0@"'.format(launch.full_path())
program_tests = files('moore.c')
failing_worker = executable('moore-failing-worker', 'moore_failing_worker.c', moore_job_source,
  dependencies: [common_dep, workpool_mpi_dep],
)
program_args += '-DFAILING_WORKER="@0@"'.format(failing_worker.full_path())
programs_on_ranks = [wpool_moore, wpool_moore_mpi, failing_worker]
if is_variable('uts_example')
  program_args += '-DUTS="@0@"'.format(uts_example.full_path())
  program_tests += files('example.c')
  programs_on_ranks += uts_example
endif
# One at a time: launchers that start together race to make Open MPI's session folder.
test('mpi-programs',
  executable('test-mpi-programs', program_tests,
    c_args: program_args,
    dependencies: [support_dep, criterion_dep],
  ),
  env: test_env + {'CRITERION_JOBS': '1'},
  depends: programs_on_ranks, suite: 'mpi', is_parallel: false, timeout: 600)
