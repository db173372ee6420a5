slowdown = sanitized or meson.is_cross_build() ? 20 : 1
support = files('support/ledger.c', 'support/pools.c', 'support/tasks.c')
lib_test_args = lib_args + '-DSLOWDOWN=@0@'.format(slowdown) + '-Wno-missing-field-initializers'

test('library', executable('test-library', support,
    'deque.c', 'failure.c', 'fork.c', 'loop.c', 'progress.c', 'reduce.c', 'tasks.c', 'topology.c',
    'worklist.c',
    c_args: lib_test_args,
    dependencies: [criterion_dep, workpool_dep, dependency('threads')],
  ),
  env: test_env, suite: 'lib', timeout: 900)
