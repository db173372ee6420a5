if not have_mpi or not nettle_dep.found() or not find_program('mpiexec', required: false).found()
  subdir_done()
endif

perf_mpi_rank = executable('perf-mpi-rank', 'rank.c',
  include_directories: '../suite',
  link_with: kernels,
  dependencies: [workpool_mpi_dep, perf_common_dep],
)
perf_mpi = executable('perf-mpi', 'main.c',
  c_args: [
    '-DLAUNCH="@0@"'.format(meson.project_source_root() / 'tests/mpi/launch'),
    '-DMOORE="@0@"'.format(wpool_moore.full_path()),
    '-DRANK="@0@"'.format(perf_mpi_rank.full_path()),
  ],
  dependencies: [perf_common_dep, jansson_dep],
)
perf_mpi_needs = [perf_mpi_rank, wpool_moore, wpool_moore_mpi]

benchmark('mpi', perf_mpi, depends: perf_mpi_needs, suite: 'mpi', timeout: 0)
if is_variable('mpi_test')
  test('perf-mpi', perf_mpi, args: '--quick', depends: perf_mpi_needs, kwargs: mpi_test)
endif
