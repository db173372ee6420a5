sample = executable('sample', 'sample.c', dependencies: common_dep)

test('common',
  executable('test-common', 'chart.c', 'output.c', 'program.c', 'table.c', 'text.c',
    'textfile.c',
    c_args: '-DSAMPLE="@0@"'.format(sample.full_path()),
    dependencies: [criterion_dep, support_dep],
  ),
  depends: sample,
  env: test_env,
  suite: 'common',
  timeout: 300,
)

test_manual = executable('test-manual', 'manual.c', dependencies: [criterion_dep, support_dep])
foreach manual : manuals
  test('manual of ' + manual['program'].name(), test_manual,
    depends: [manual['program'], manual['page'], manual['completion']],
    env: test_env + {
      'PROGRAM': manual['program'].full_path(),
      'MAN_PAGE': manual['page'].full_path(),
      'COMPLETION': manual['completion'].full_path(),
    },
    suite: 'common',
    timeout: 300,
  )
endforeach

subdir('graph')
