moore_sources = files(
  'amount.c',
  'generate.c',
  'paths.c',
  'solve/adaptive.c',
  'solve/buckets.c',
  'solve/crew.c',
  'solve/cycle.c',
  'solve/delta.c',
  'solve/dijkstra.c',
  'solve/distances.c',
  'solve/fifo.c',
  'solve/items.c',
  'solve/owner.c',
  'solve/solve.c',
  'solve/tarjan.c',
  'verify.c',
)

moore_dep = declare_dependency(
  dependencies: graph_dep,
  link_with: static_library('moore', moore_sources, 'save.c', dependencies: [graph_dep, zlib_dep]),
)

wpool_moore = executable('wpool-moore',
  'compare.c',
  'load.c',
  'main.c',
  'report.c',
  'request.c',
  'run.c',
  dependencies: moore_dep,
  install: true,
)
programs += wpool_moore
