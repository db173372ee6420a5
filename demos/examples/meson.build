examples = {}
foreach name : ['first', 'knapsack', 'loop', 'sort']
  examples += {name: executable(name, name + '.c', dependencies: workpool_dep)}
endforeach
examples += {
  'checksum': executable('checksum', 'checksum.c',
    dependencies: [workpool_dep, zlib_dep, dependency('threads')]),
  'gzip': executable('gzip', 'gzip.c', dependencies: [workpool_dep, zlib_dep]),
  'plugin': shared_module('plugin', 'plugin.c', name_prefix: '', dependencies: workpool_dep),
  'plugin_host': executable('plugin_host', 'plugin_host.c', dependencies: dependency('dl')),
}

uv_dep = dependency('libuv', required: get_option('tests').enabled())
if uv_dep.found()
  examples += {'server': executable('server', 'server.c', dependencies: [workpool_dep, uv_dep])}
endif
subdir('mpi')
