subdir('algorithms')

# All but the command line, which the tests and the benchmark link too.
elect_needs = [common_dep, graph_dep]
elect_dep = declare_dependency(
  include_directories: '.',
  dependencies: elect_needs,
  link_with: static_library('elect',
    algorithm_sources,
    'network/distance.c',
    'network/network.c',
    'network/numberings.c',
    'network/parse.c',
    'network/shapes.c',
    'network/symmetry.c',
    'permutation.c',
    'run/anonymous.c',
    'run/check.c',
    'run/election.c',
    'run/engine.c',
    'run/links.c',
    'run/node.c',
    'run/orders.c',
    'run/process.c',
    'run/rounds.c',
    'run/survey.c',
    'show/diagram.c',
    'show/diagram_events.c',
    'show/log.c',
    'show/report.c',
    'show/sweep_report.c',
    dependencies: elect_needs,
  ),
)

wpool_elect = executable('wpool-elect',
  'main.c',
  'cli/elect.c',
  'cli/engine_flags.c',
  'cli/faults.c',
  'cli/request.c',
  'cli/setup.c',
  'cli/sweep.c',
  dependencies: elect_dep,
  install: true,
)
programs += wpool_elect
