version = meson.project_version().split('.')
version = version[0].to_int() * 10000 + version[1].to_int() * 100 + version[2].to_int()
assert(cc.get_define('WPOOL_VERSION', prefix: '#include <workpool/base.h>',
                     include_directories: public_include) == version.to_string(),
       'WPOOL_VERSION in base.h is not the version in meson.build')

frozen = {
  'a program for 1.0': executable('release_1_0', 'release_1_0.c', dependencies: workpool_dep),
  'a program for 1.1': executable('release_1_1', 'release_1_1.c', dependencies: workpool_dep),
  'a program for 1.1, checked': executable('release_1_1_checked', 'release_1_1.c',
    c_args: '-DWPOOL_CHECK', dependencies: workpool_dep),
  'a program for 1.2': executable('release_1_2', 'release_1_2.c', dependencies: workpool_dep),
}
as_in_1_0 = {'include_directories': include_directories('headers_1_0'), 'link_with': libworkpool}
old_binaries = {
  'a binary of 1.0': executable('binary_1_0', 'release_1_0.c', kwargs: as_in_1_0),
  'the inline code and struct sizes of 1.0': executable('old_binary', 'old_binary.c',
    kwargs: as_in_1_0),
}
foreach name, program : frozen + old_binaries
  test(name, program, env: test_env, suite: 'interface', timeout: 120)
endforeach

# The rest are about the library as it ships.
if sanitized or meson.is_cross_build() or get_option('default_library') == 'static'
  subdir_done()
endif
shared = get_option('default_library') == 'both' ? libworkpool.get_shared_lib() : libworkpool
source = meson.project_source_root()

test('headers alone', find_program('headers.sh'), args: source / 'include',
  suite: 'interface', timeout: 120)
test('layers', find_program('layers.sh'), args: source, suite: 'interface', timeout: 60)
test('two files', find_program('../install/amalgamate.sh'), args: source, suite: 'interface',
  timeout: 300)
test('symbols', find_program('symbols.sh'),
  args: [shared, source / 'include', frozen['a program for 1.0'], frozen['a program for 1.1'],
         frozen['a program for 1.1, checked'], frozen['a program for 1.2']],
  suite: 'interface', timeout: 60)

if host_machine.cpu_family() == 'x86_64' and get_option('debug') and cc.get_id() == 'gcc'
  if find_program('abidiff', required: get_option('tests')).found()
    abi = find_program('abi.sh')
    baseline = meson.current_source_dir() / 'baseline.abi'
    test('ABI of the last release', abi, args: ['compare', shared, baseline], suite: 'interface',
      timeout: 120)
    # Just after a release, from its commit: `ninja -C build record-abi`.
    run_target('record-abi', command: [abi, 'record', shared, baseline])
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
