graph_sources = files(
  'arcs.c',
  'body.c',
  'build.c',
  'bulk.c',
  'detect.c',
  'dimacs.c',
  'graph.c',
  'graphml.c',
  'metis.c',
  'mtx.c',
  'names.c',
  'pajek.c',
  'read.c',
  'reader.c',
  'scan.c',
  'tables.c',
  'tntp.c',
  'twins.c',
  'weight.c',
)

graph_dep = declare_dependency(
  dependencies: common_dep,
  link_with: static_library('graph', graph_sources, dependencies: [common_dep, expat_dep, zlib_dep]),
)
