frozen = executable('release_1_0', 'release_1_0.c', dependencies: workpool_dep)
test('a program for release 1.0', frozen, env: test_env, suite: 'interface', timeout: 120)

# The rest are about the library as it ships.
if sanitized or meson.is_cross_build() or get_option('default_library') == 'static'
  subdir_done()
endif
shared = get_option('default_library') == 'both' ? libworkpool.get_shared_lib() : libworkpool
source = meson.project_source_root()

test('headers alone', find_program('headers.sh'), args: source / 'include',
  suite: 'interface', timeout: 120)
test('layers', find_program('layers.sh'), args: source, suite: 'interface', timeout: 60)
test('symbols', find_program('symbols.sh'), args: [shared, source / 'include', frozen],
  suite: 'interface', timeout: 60)

if host_machine.cpu_family() == 'x86_64' and get_option('debug') and cc.get_id() == 'gcc'
  if find_program('abidiff', required: get_option('tests')).found()
    test('ABI', find_program('abi.sh'), args: ['compare', shared], suite: 'interface', timeout: 60)
  endif
endif

if cc.has_link_argument('-fsanitize=thread')
  test('a host under ThreadSanitizer', find_program('host_under_tsan.sh'),
    args: executable('host_under_tsan', 'host_under_tsan.c',
      c_args: '-fsanitize=thread',
      link_args: '-fsanitize=thread',
      dependencies: [workpool_dep, dependency('threads')],
    ),
    env: test_env, suite: 'interface', timeout: 300)
endif
