# The machine switches stacks by itself, which the sanitizers cannot follow.
if sanitized or meson.is_cross_build() or platform != 'linux' or host_machine.cpu_family() != 'x86_64'
  subdir_done()
endif

# Without the library, which is compiled again below.
model_needs = [perf_common_dep, common_dep.partial_dependency(includes: true, links: true)]

machine_library = static_library('model-machine',
  'machine/caches.c', 'machine/costs.c', 'machine/hooks.c', 'machine/kernel.c', 'machine/memory.c',
  'machine/profile.c', 'machine/symbols.c', 'machine/threads.c',
  dependencies: model_needs,
  pic: false,
)

# standins.c takes the place of the last two lines.
left_out = [
  'mpi/*', 'os/posix/*',
  'os/memory.c', 'os/rcu.c', 'os/thread.c',
  'os/linux/barrier.c', 'os/linux/cgroup.c', 'os/linux/lines.c', 'os/linux/thread.c',
]

trees = {'model': '../..'}
if get_option('model_commit') != ''
  trees += {'model-of-commit': get_option('model_commit')}
endif

foreach name, tree : trees
  search = ['find', tree / 'lib', '-name', '*.c']
  foreach pattern : left_out
    search += ['!', '-path', tree / 'lib' / pattern]
  endforeach
  # Sorted, so that addresses do not depend on the file system.
  sources = run_command('sh', '-c', 'cd "$0" && "$@" | LC_ALL=C sort', meson.current_source_dir(),
                        search, check: true).stdout()
  root = meson.current_source_dir() / tree
  headers = ['-DWP_LINUX', '-iquote', root / 'lib', '-I' + root / 'include']
  if run_command('grep', '-rq', 'wpool_team_barrier', root / 'include', check: false).returncode() == 0
    headers += '-DHAVE_TEAMS'
  endif

  modelled = static_library(name + '-code',
    sources.strip().split('\n'),
    'workloads/catalog.c', 'workloads/loops.c', 'workloads/submits.c', 'workloads/trees.c',
    'workloads/worklists.c', 'workloads/combined.c', 'workloads/graphs.c', 'workloads/teams.c',
    c_args: headers + ['-DWP_MODEL_CHECK', '-fsanitize=thread', '-include', 'seam.h'],
    pic: false,
    build_by_default: false,
  )
  trials = static_library(name + '-trials', 'standins.c', 'trial.c',
    c_args: headers + (name == 'model' ? [] : ['-Wno-missing-prototypes']),
    dependencies: model_needs,
    pic: false,
    build_by_default: false,
  )
  # With fixed addresses, runs repeat exactly.
  model_dep = declare_dependency(
    compile_args: headers,
    include_directories: '.',
    link_whole: [modelled, trials, machine_library],
    link_args: '-no-pie',
    dependencies: [model_needs, dependency('threads')],
  )
  executable(name, 'main.c', 'report.c', 'tables.c', dependencies: model_dep,
             build_by_default: name == 'model')

  if name == 'model' and is_variable('test_env')
    test('counts',
      executable('test-large-machine', files('../../tests/perf/counts.c', '../../tests/perf/machine.c'),
                 dependencies: [criterion_dep, model_dep]),
      env: test_env,
      suite: 'perf',
      timeout: 300,
    )
  endif
endforeach

executable('calibrate', 'calibrate.c', dependencies: [perf_common_dep, dependency('threads')])
