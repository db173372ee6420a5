moore_sources = files(
  'amount.c',
  'generate.c',
  'paths.c',
  'solve/adaptive.c',
  'solve/buckets.c',
  'solve/cycle.c',
  'solve/dijkstra.c',
  'solve/distances.c',
  'solve/fifo.c',
  'solve/horizon.c',
  'solve/items.c',
  'solve/owner.c',
  'solve/packed.c',
  'solve/solve.c',
  'solve/tarjan.c',
  'solve/team.c',
  'solve/tuning.c',
  'verify.c',
)

moore_dep = declare_dependency(
  dependencies: graph_dep,
  link_with: static_library('moore', moore_sources,
    'queries/answer.c',
    'queries/potentials.c',
    'queries/rows.c',
    'queries/searcher.c',
    'save.c',
    dependencies: [graph_dep, zlib_dep],
  ),
)

moore_front = files('load.c', 'report.c', 'request.c')
subdir('mpi')

wpool_moore = executable('wpool-moore', moore_front,
  'compare.c',
  'main.c',
  'mpi/handover.c',
  'queries/list.c',
  'queries/run.c',
  'run.c',
  'steps.c',
  c_args: '-DHAVE_MPI=@0@'.format(have_mpi.to_int()),
  dependencies: moore_dep,
  install: true,
)
programs += wpool_moore

# Apart, so that a run without --mpi loads no MPI; and here, so that it lies beside wpool-moore.
if have_mpi
  wpool_moore_mpi = executable('wpool-moore-mpi', moore_front, moore_mpi_sources,
    dependencies: [moore_dep, workpool_mpi_dep],
    install: true,
  )
endif
