slowdown = sanitized or meson.is_cross_build() ? 20 : 1
lib_test_args = lib_args + ['-DSLOWDOWN=@0@'.format(slowdown), '-Wno-missing-field-initializers']
pools_dep = declare_dependency(
  link_with: static_library('test-pools', 'support/churn.c', 'support/ledger.c', 'support/load.c',
    'support/pools.c', 'support/tasks.c',
    'support/shapes.c',
    c_args: lib_test_args,
    include_directories: lib_include,
    dependencies: criterion_dep.partial_dependency(compile_args: true, includes: true),
  ),
  compile_args: lib_test_args,
  dependencies: [criterion_dep, dependency('threads')],
)

# Through the public headers, on the library as it ships.
test('library', executable('test-library',
    'anywhere.c', 'child.c', 'deque.c', 'failure.c', 'fork.c', 'future.c', 'future_wait.c',
    'loop.c', 'observe.c', 'options.c', 'own_queue.c', 'pipeline.c', 'progress.c', 'reduce.c',
    'resize.c', 'server.c', 'spares.c', 'tasks.c', 'threads.c', 'thrift.c', 'topology.c',
    'span.c', 'trace.c', 'waiting.c', 'worklist.c',
    dependencies: [pools_dep, workpool_dep],
  ),
  env: test_env, suite: 'lib', timeout: 900)

test('scheduling', executable('test-scheduling',
    'around_waits.c', 'live_memory.c', 'many_waiters.c', 'nesting.c', 'order.c', 'turns.c',
    dependencies: [pools_dep, workpool_dep],
  ),
  env: test_env, suite: 'lib', timeout: 900)

test('moving in', executable('test-moving-in',
    'delayed.c', 'limited.c', 'migration.c', 'post.c', 'team.c',
    include_directories: lib_include,
    dependencies: [pools_dep, workpool_dep],
  ),
  env: test_env, suite: 'lib', timeout: 900)

inside = files('inside/counters.c', 'inside/delays.c', 'inside/diagnosis.c', 'inside/exhaustion.c',
               'inside/polling.c', 'inside/prediction.c')
if platform == 'linux'
  inside += files('inside/cgroup.c')
endif
test('library, from inside', executable('test-inside', inside,
    link_args: '-Wl,--wrap=pthread_create',
    dependencies: [pools_dep, workpool_racy_dep],
  ),
  env: test_env, suite: 'lib', timeout: 900)
