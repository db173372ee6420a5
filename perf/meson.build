have_cpp = add_languages('cpp', native: false, required: get_option('perf'))
if not have_cpp
  subdir_done()
endif

subdir('common')
subdir('suite')
subdir('model')
subdir('diagnosis')
subdir('lend')
subdir('moore')
subdir('elect')
subdir('flow')
subdir('broadcast')
subdir('mpi')

if is_variable('test_env')
  test('publish', find_program('../tests/perf/publish.sh'), args: files('publish'), suite: 'perf',
    timeout: 60)
endif
