test('graph',
  executable('test-graph', 'faults.c', 'formats.c', 'large.c', 'matrices.c', 'networks.c',
    'tables.c', 'describe.c',
    dependencies: [graph_dep, support_dep, criterion_dep, zlib_dep],
  ),
  env: test_env,
  suite: 'graph',
  timeout: 600,
)
