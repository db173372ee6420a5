examples = {}
foreach name : ['first', 'knapsack', 'loop', 'make', 'sort']
  examples += {name: executable(name, name + '.c', dependencies: workpool_dep)}
endforeach
examples += {
  'checksum': executable('checksum', 'checksum.c',
    dependencies: [workpool_dep, zlib_dep, dependency('threads')]),
  'cholesky': executable('cholesky', 'cholesky.c', dependencies: [workpool_dep, math_dep]),
  'gzip': executable('gzip', 'gzip.c', dependencies: [workpool_dep, zlib_dep]),
  'plugin': shared_module('plugin', 'plugin.c', name_prefix: '', dependencies: workpool_dep),
  'plugin_host': executable('plugin_host', 'plugin_host.c', dependencies: dependency('dl')),
}

uv_dep = dependency('libuv', required: get_option('tests').enabled())
if uv_dep.found()
  examples += {'server': executable('server', 'server.c', dependencies: [workpool_dep, uv_dep])}
endif

# The libraries that lend.h has hooks for, each with its own threads to compare with.
borrower_deps = [
  dependency('fftw3f', required: false), cc.find_library('fftw3f_threads', required: false),
  dependency('libjxl', required: false), dependency('libjxl_threads', required: false),
]
have_borrowers = true
foreach dep : borrower_deps
  have_borrowers = have_borrowers and dep.found()
endforeach
if have_borrowers
  examples += {'lend': executable('lend', 'lend.c', dependencies: [workpool_dep, borrower_deps])}
endif
subdir('mpi')
