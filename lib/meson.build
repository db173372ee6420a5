platform = get_option('platform')
if platform == 'auto'
  platform = host_machine.system() == 'linux' ? 'linux' : 'posix'
endif

lib_sources = files(
  'os/lock.c', 'os/memory.c', 'os/notifier.c', 'os/process.c', 'os/spin.c', 'os/stack.c', 'os/thread.c',
  'os/unwind.c',
  'os' / platform / 'barrier.c', 'os' / platform / 'event.c', 'os' / platform / 'notifier.c',
  'os' / platform / 'thread.c',
  'util/sized.c', 'util/slab.c',
  'deque/chase_lev.c', 'deque/deque.c', 'deque/fork_stack.c',
  'topology/central.c', 'topology/distributed.c', 'topology/line.c', 'topology/static.c',
  'topology/topology.c', 'topology/tree.c',
  'queues/fifo.c', 'queues/handle.c', 'queues/invitations.c', 'queues/lanes.c', 'queues/network.c',
  'queues/roster.c', 'queues/stream.c', 'queues/upstream.c',
  'sleep/block.c', 'sleep/sleep.c', 'sleep/wait.c',
  'observe/activity.c', 'observe/cpu_wait.c', 'observe/notes.c', 'observe/outside.c',
  'observe/path.c', 'observe/slice.c', 'observe/summary.c', 'observe/trace.c',
  'observe/trace_json.c',
  'group/backpressure.c', 'group/completions.c', 'group/core.c', 'group/failure.c',
  'group/lifetime.c', 'group/own_queue.c', 'group/pending.c', 'group/ring.c',
  'group/cells.c', 'group/stripes.c',
  'pool/check.c', 'pool/context.c', 'pool/crew.c', 'pool/delays.c', 'pool/ending.c', 'pool/guest.c',
  'pool/join.c', 'pool/own_tasks.c', 'pool/poll.c', 'pool/runner.c', 'pool/search.c', 'pool/seat.c',
  'pool/share.c', 'pool/submit.c', 'pool/turns.c', 'pool/worker.c',
  'patterns/entry.c', 'patterns/fork.c', 'patterns/future/cells.c', 'patterns/future/create.c',
  'patterns/future/edges.c', 'patterns/future/end.c', 'patterns/future/need.c',
  'patterns/future/promise.c', 'patterns/future/queued.c', 'patterns/future/run.c',
  'patterns/future/waiter.c', 'patterns/loop/blocks.c', 'patterns/loop/loop.c',
  'patterns/loop/participants.c', 'patterns/loop/pieces.c', 'patterns/loop/ranges.c',
  'patterns/loop/reduce.c', 'patterns/pipeline/carry.c',
  'patterns/pipeline/pipeline.c', 'patterns/pipeline/recruit.c',
  'patterns/pipeline/tokens.c',
  'patterns/team.c', 'patterns/wait.c', 'patterns/worklist/bridge.c', 'patterns/worklist/chunk.c',
  'patterns/worklist/heap.c', 'patterns/worklist/list.c', 'patterns/worklist/local.c',
  'patterns/worklist/outbox.c', 'patterns/worklist/share.c', 'patterns/worklist/window.c',
  'pool/traced_forks.c', 'pool/traced_tasks.c', 'patterns/traced.c', 'patterns/traced_team.c',
  'patterns/future/traced.c', 'patterns/loop/traced.c', 'patterns/pipeline/traced.c',
  'lifecycle/create.c', 'lifecycle/shared.c', 'lifecycle/spares.c', 'lifecycle/threads.c',
  'report/diagnose.c', 'report/predict.c', 'report/report.c', 'report/span.c',
  'report/stats.c',
)
# Skylake and its kin decode a jump slowly if it touches a 32-byte boundary. Keeping jumps clear of
# those takes a tenth off a task's cost. The first spelling is clang's.
align_jumps = cc.first_supported_argument('-mbranches-within-32B-boundaries',
                                          '-Wa,-mbranches-within-32B-boundaries')
lib_args = align_jumps
if platform == 'linux'
  lib_sources += files('os/linux/cgroup.c', 'os/linux/lines.c')
  lib_args += '-DWP_LINUX'
endif

public_include = include_directories('../include')
lib_include = [public_include, include_directories('.')]
urcu_dep = dependency('liburcu-mb', required: get_option('liburcu'))
if urcu_dep.found()
  lib_sources += files('os/rcu.c')
else
  lib_args += '-DWP_WITHOUT_LIBURCU'
endif
lib_deps = [dependency('threads'), urcu_dep, cc.find_library('m', required: false)]

# The shared pool's threads outlive dlclose(), and so do our destructors on the host's threads.
stay_loaded = cc.get_supported_link_arguments('-Wl,-z,nodelete')
exports = meson.current_source_dir() / 'workpool.map'
# macOS has no symbol versions. Hidden visibility leaves it the same exports.
versioned = host_machine.system() != 'darwin'

libworkpool = library('workpool', lib_sources,
  c_args: lib_args,
  include_directories: lib_include,
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: stay_loaded + (versioned ? ['-Wl,--version-script=' + exports] : []),
  link_depends: exports,
  version: meson.project_version(),
  install: true,
)

workpool_dep = declare_dependency(link_with: libworkpool, include_directories: public_include)
meson.override_dependency('workpool', workpool_dep)

# The baseline against which a benchmark measures what tracing costs while it is off.
workpool_untraced_dep = declare_dependency(
  link_with: library('workpool-untraced', lib_sources,
    c_args: lib_args + '-DWPOOL_NO_TRACING',
    include_directories: lib_include,
    dependencies: lib_deps,
    gnu_symbol_visibility: 'hidden',
    build_by_default: false,
  ),
  include_directories: public_include,
)

# For tests: it calls their wp_racy_point() wherever a delay could open a race.
workpool_racy_dep = declare_dependency(
  link_with: static_library('workpool-racy', lib_sources,
    c_args: lib_args + ['-DWP_RACY_POINTS', '-DWP_CHECK_INVARIANTS'],
    include_directories: lib_include,
    dependencies: lib_deps,
    build_by_default: false,
  ),
  compile_args: lib_args + ['-DWP_RACY_POINTS', '-DWP_CHECK_INVARIANTS'],
  include_directories: lib_include,
  dependencies: lib_deps,
)

install_subdir('../include/workpool', exclude_files: 'mpi.h', install_dir: get_option('includedir'))

pkgconfig = import('pkgconfig')
pkgconfig.generate(libworkpool,
  description: 'Work pools on POSIX threads: tasks, futures, fork and join, loops, pipelines',
  libraries_private: stay_loaded,
)

subdir('mpi')
subdir('cmake')
