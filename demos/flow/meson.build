# A folder includes only from those before it.
flow_sources = files(
  'model/history.c', 'model/model.c',

  'input/job_lines.c', 'input/job_table.c', 'input/jobs.c', 'input/json_place.c',
  'input/platform.c',

  'schedule/attempts.c', 'schedule/baseline.c', 'schedule/bottleneck.c', 'schedule/endgame.c',
  'schedule/estimator.c', 'schedule/forecast.c', 'schedule/ranking.c', 'schedule/rescue.c',
  'schedule/scheduler.c', 'schedule/walk.c',

  'simulate/bound.c', 'simulate/channel.c', 'simulate/network.c', 'simulate/observe.c',
  'simulate/simulator.c', 'simulate/whatif.c',

  'report/gantt.c', 'report/json.c', 'report/text.c', 'report/usage.c',

  'demo/julia.c', 'demo/montecarlo.c', 'demo/throttle.c',

  'system/command.c', 'system/files.c', 'system/group.c', 'system/guard.c',
  'system/placeholder.c', 'system/process.c', 'system/spool.c', 'system/waiter.c',

  'remote/agent.c', 'remote/errand.c', 'remote/launcher.c', 'remote/message.c', 'remote/parcel.c',
  'remote/peer.c', 'remote/wire.c',

  'run/conclude.c', 'run/health.c', 'run/hindsight.c', 'run/journal.c', 'run/journal_text.c',
  'run/local.c', 'run/prepare.c', 'run/printer.c', 'run/runner.c', 'run/sites.c', 'run/summary.c',
)

flow_needs = [common_dep, png_dep, zlib_dep]
flow_dep = declare_dependency(
  link_with: static_library('flow', flow_sources, dependencies: flow_needs),
  dependencies: flow_needs,
)

wpool_flow = executable('wpool-flow',
  'cli/demo.c', 'cli/flags.c', 'cli/main.c', 'cli/run.c', 'cli/simulate.c',
  dependencies: flow_dep,
  install: true,
)
programs += wpool_flow
