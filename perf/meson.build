have_cpp = add_languages('cpp', native: false, required: get_option('perf'))
if not have_cpp
  subdir_done()
endif

subdir('common')
subdir('suite')
subdir('model')
subdir('diagnosis')
subdir('moore')
subdir('elect')
subdir('flow')
subdir('broadcast')
subdir('mpi')
