# A peer that is not installed leaves out its rows.
moore_peers = []
moore_flags = ['-DPROGRAM="@0@"'.format(wpool_moore.full_path())]
moore_needs = [moore_dep, perf_common_dep]
moore_cpp = meson.get_compiler('cpp')

if moore_cpp.has_header('boost/graph/compressed_sparse_row_graph.hpp')
  moore_peers += ['boost.cpp', 'queries.c']
  moore_flags += '-DHAVE_BOOST'
endif
lemon_dep = moore_cpp.find_library('lemon', has_headers: 'lemon/bellman_ford.h', required: false)
if lemon_dep.found()
  moore_peers += 'lemon.cpp'
  moore_flags += '-DHAVE_LEMON'
  moore_needs += lemon_dep
endif

perf_moore = executable('perf-moore', 'loading.c', 'main.c', 'solving.c', 'whole.c', moore_peers,
  c_args: moore_flags,
  cpp_args: '-DNDEBUG', # the peers' assertions would slow them
  dependencies: moore_needs,
)
benchmark('moore', perf_moore, depends: wpool_moore, suite: 'moore', timeout: 0)
if is_variable('test_env')
  test('perf-moore', perf_moore, args: '--quick', depends: wpool_moore, env: test_env,
    suite: 'perf', timeout: 300)
endif
