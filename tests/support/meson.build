support_dep = declare_dependency(
  include_directories: '..',
  link_with: static_library('support', 'checks.c', 'run.c', 'scratch.c',
    include_directories: '..',
    dependencies: [common_dep, criterion_dep.partial_dependency(includes: true, compile_args: true)],
  ),
  dependencies: common_dep,
)
