# A folder includes only from those before it.
flow_sources = files(
  'model/history.c', 'model/model.c',

  'template/code.c', 'template/placeholder.c', 'template/shell.c', 'template/stray.c',
  'template/syntax.c', 'template/template.c',

  'input/item_table.c', 'input/items.c', 'input/job_lines.c', 'input/job_table.c',
  'input/job_text.c', 'input/jobs.c', 'input/json_place.c', 'input/platform.c', 'input/tally.c',

  'schedule/baseline.c', 'schedule/bottleneck.c', 'schedule/choose.c', 'schedule/endgame.c',
  'schedule/estimator.c', 'schedule/forecast.c', 'schedule/placement.c', 'schedule/ranking.c',
  'schedule/rescue.c', 'schedule/scheduler.c', 'schedule/walk.c',

  'simulate/bound.c', 'simulate/channel.c', 'simulate/network.c', 'simulate/observe.c',
  'simulate/simulator.c', 'simulate/whatif.c',

  'report/gantt.c', 'report/json.c', 'report/text.c', 'report/usage.c',

  'demo/julia.c', 'demo/montecarlo.c', 'demo/search.c', 'demo/throttle.c',

  'system/files.c', 'system/group.c', 'system/guard.c', 'system/machine.c', 'system/outputs.c',
  'system/process.c', 'system/spawn.c', 'system/spool.c', 'system/tasks.c', 'system/waiter.c',

  'remote/agent.c', 'remote/assignment.c', 'remote/bundle.c', 'remote/launcher.c',
  'remote/message.c', 'remote/peer.c', 'remote/wire.c',

  'run/advice.c', 'run/agents.c', 'run/begin.c', 'run/health.c', 'run/journal.c',
  'run/journal_text.c', 'run/ledger.c', 'run/local.c', 'run/monitor.c', 'run/pass_on.c',
  'run/past.c', 'run/prepare.c', 'run/printer.c', 'run/results.c', 'run/runner.c', 'run/stream.c',
  'run/summary.c', 'run/tuner.c', 'run/writer.c',
)

flow_needs = [common_dep, png_dep, zlib_dep]
flow_dep = declare_dependency(
  link_with: static_library('flow', flow_sources, dependencies: flow_needs),
  dependencies: flow_needs,
)

wpool_flow = executable('wpool-flow',
  'cli/demo.c', 'cli/flags.c', 'cli/main.c', 'cli/run.c', 'cli/run_flags.c', 'cli/simulate.c',
  dependencies: flow_dep,
  install: true,
)
programs += wpool_flow
