perf_common_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library('perf-common', 'compare.c', 'measure.c', 'session.c'),
  dependencies: math_dep,
)
