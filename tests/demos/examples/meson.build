example_tests = files('checksum.c', 'gzip.c', 'make.c', 'plugin.c', 'short.c')
if 'server' in examples
  example_tests += files('server.c')
endif
if 'lend' in examples
  example_tests += files('lend.c')
endif
built_examples = []
foreach name, example : examples
  built_examples += example
endforeach

test('examples',
  executable('test-examples', example_tests,
    c_args: '-DEXAMPLES="@0@/demos/examples/"'.format(meson.project_build_root()),
    dependencies: [support_dep, criterion_dep, dependency('dl'), workpool_dep, borrower_deps],
  ),
  depends: built_examples, env: test_env, suite: 'examples', timeout: 600)
