# The entry is also linked into the tests, so that every build compiles it.
fuzz_sources = files('journal.c', 'protocol.c', 'target.c')

# Built on request only; docs/flow-formats.md has the commands.
if cc.has_argument('-fsanitize=fuzzer-no-link') and not sanitized
  fuzz_checks = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
  fuzzed = static_library('flow-fuzzed', 'journal.c', 'protocol.c', flow_sources,
    c_args: [fuzz_checks, '-fsanitize=fuzzer-no-link'],
    dependencies: flow_needs,
    build_by_default: false,
  )
  fuzzers = []
  foreach name : ['journal', 'coordinator', 'agent']
    fuzzers += executable('fuzz-' + name, 'target.c',
      c_args: '-DEXERCISE=exercise_' + name,
      link_with: fuzzed,
      link_args: [fuzz_checks, '-fsanitize=fuzzer'],
      dependencies: flow_needs,
      build_by_default: false,
    )
  endforeach
  alias_target('fuzz-flow', fuzzers)
endif
