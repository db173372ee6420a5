platform = get_option('platform')
if platform == 'auto'
  platform = host_machine.system() == 'linux' ? 'linux' : 'posix'
endif

lib_sources = files(
  'os/notifier.c', 'os/lock.c', 'os/memory.c', 'os/process.c', 'os/rcu.c', 'os/thread.c',
  'os' / platform / 'barrier.c', 'os' / platform / 'notifier.c',
  'os' / platform / 'event.c', 'os' / platform / 'thread.c',
  'deque/chase_lev.c', 'deque/deque.c', 'deque/fork_stack.c',
  'topology/central.c', 'topology/distributed.c', 'topology/line.c', 'topology/static.c',
  'topology/topology.c', 'topology/tree.c',
  'queues/network.c', 'queues/handle.c', 'queues/fifo.c',
  'pool/completions.c', 'pool/team.c', 'pool/group.c', 'pool/pool.c', 'pool/runner.c',
  'pool/search.c', 'pool/sized.c', 'pool/sleep.c', 'pool/lifecycle.c', 'pool/stats.c',
  'pool/submit.c', 'pool/pending.c', 'pool/trace.c', 'pool/trace_json.c', 'pool/worker.c',
  'patterns/fork.c', 'patterns/loop.c', 'patterns/loop_share.c', 'patterns/reduce.c',
  'patterns/worklist/bridge.c', 'patterns/worklist/local.c', 'patterns/worklist/list.c',
  'patterns/worklist/outbox.c', 'patterns/worklist/chunk.c', 'patterns/worklist/share.c',
  'patterns/worklist/heap.c',
)
# Skylake and its kin decode a jump slowly if it touches a 32-byte boundary. Keeping jumps clear of
# those takes a tenth off a task's cost. The first spelling is clang's.
align_jumps = cc.first_supported_argument('-mbranches-within-32B-boundaries',
                                          '-Wa,-mbranches-within-32B-boundaries')
lib_args = align_jumps
if platform == 'linux'
  lib_sources += files('os/linux/cgroup.c')
  lib_args += '-DWP_LINUX'
endif

public_include = include_directories('../include')
lib_include = [public_include, include_directories('.')]
lib_deps = [dependency('threads'), dependency('liburcu-bp')]

# liburcu leaves a destructor on each thread that has used it, so it must outlive a dlclose().
stay_loaded = cc.get_supported_link_arguments('-Wl,-z,nodelete')
exports = meson.current_source_dir() / 'workpool.map'

libworkpool = library('workpool', lib_sources,
  c_args: lib_args,
  include_directories: lib_include,
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: stay_loaded + ['-Wl,--version-script=' + exports],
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
    c_args: lib_args + '-DWP_RACY_POINTS',
    include_directories: lib_include,
    dependencies: lib_deps,
    build_by_default: false,
  ),
  compile_args: lib_args + '-DWP_RACY_POINTS',
  include_directories: lib_include,
  dependencies: lib_deps,
)

install_headers(
  '../include/workpool/base.h', '../include/workpool/deque.h', '../include/workpool/fork.h',
  '../include/workpool/group.h', '../include/workpool/loop.h', '../include/workpool/pool.h',
  '../include/workpool/stats.h', '../include/workpool/trace.h',
  '../include/workpool/worklist.h', '../include/workpool/workpool.h',
  subdir: 'workpool',
)

pkgconfig = import('pkgconfig')
pkgconfig.generate(libworkpool,
  description: 'Work pools on POSIX threads: tasks, fork and join, loops and worklists',
  libraries_private: stay_loaded,
)
subdir('cmake')

subdir('mpi')
