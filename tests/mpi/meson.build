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
foreach ranks : ['1', '2', '3', '4']
  test('mpi-on-' + ranks, launch, args: [ranks, test_mpi], kwargs: mpi_test)
endforeach
test('mpi-single-threaded', launch, args: ['2', test_mpi, '--single-threaded'], kwargs: mpi_test)
