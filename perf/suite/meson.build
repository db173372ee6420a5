nettle_dep = dependency('nettle', required: false)
if not nettle_dep.found()
  subdir_done()
endif

# Compiled once, so that every runtime's tasks run the same machine code.
kernels = static_library('perf-kernels',
  'kernels/burn.c', 'kernels/queens.c', 'kernels/sort.c', 'kernels/tally.c', 'kernels/uts.c',
  dependencies: [nettle_dep, math_dep],
)
subdir('runners')
