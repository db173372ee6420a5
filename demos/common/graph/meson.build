graph_sources = files(
  'arcs.c',
  'body.c',
  'build.c',
  'bulk.c',
  'columns.c',
  'csv.c',
  'detect.c',
  'dimacs.c',
  'edges.c',
  'graph.c',
  'input.c',
  'metis.c',
  'mtx.c',
  'names.c',
  'read.c',
  'reader.c',
  'scan.c',
  'weight.c',
)

graph_dep = declare_dependency(
  dependencies: common_dep,
  link_with: static_library('graph', graph_sources, dependencies: [common_dep, zlib_dep]),
)
