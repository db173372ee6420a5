under_tsan = get_option('b_sanitize') == 'thread'

# Criterion aborts under ThreadSanitizer and is rarely at hand for another architecture.
if under_tsan or meson.is_cross_build()
  criterion_dep = declare_dependency(
    include_directories: 'standin',
    link_whole: static_library('standin', 'standin/runner.c', include_directories: 'standin'),
  )
else
  criterion_dep = dependency('criterion', required: get_option('tests'))
  if not criterion_dep.found()
    subdir_done()
  endif
endif

# Without these, leaks and undefined behaviour are reported and the test still exits 0.
test_env = {
  'ASAN_OPTIONS': 'abort_on_error=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1',
  'TSAN_OPTIONS': 'halt_on_error=1:die_after_fork=0:atexit_sleep_ms=0',
}

subdir('lib')
subdir('host')
subdir('interface')
subdir('model')
subdir('stress')
if have_demos
  subdir('support')
  subdir('demos/common')
  subdir('demos/examples')
  subdir('demos/moore')
  subdir('demos/elect')
  subdir('demos/flow')
  subdir('demos/broadcast')
endif
subdir('mpi')
subdir('docs')
