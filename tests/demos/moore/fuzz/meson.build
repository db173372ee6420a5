fuzz_sources = files('exercise.c', 'target.c')

# Built on request only; docs/moore-formats.md has the commands.
if cc.has_argument('-fsanitize=fuzzer-no-link') and not sanitized
  fuzz_checks = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
  fuzzed = static_library('fuzzed', fuzz_sources, common_reader_sources, graph_sources, moore_sources,
    c_args: [fuzz_checks, '-fsanitize=fuzzer-no-link'],
    dependencies: [common_dep, expat_dep, zlib_dep],
    build_by_default: false,
  )
  fuzzers = []
  foreach format : ['auto', 'dimacs', 'mtx', 'metis', 'edges', 'csv', 'tntp', 'pajek', 'graphml',
    'matrix', 'networkx']
    fuzzers += executable('fuzz-graph-' + format,
      link_whole: fuzzed,
      dependencies: workpool_dep,
      link_args: [fuzz_checks, '-fsanitize=fuzzer'],
      build_by_default: false,
    )
  endforeach
  alias_target('fuzz-graph', fuzzers)
endif
