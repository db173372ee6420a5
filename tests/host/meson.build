host_tests = files('inherit.c', 'misuse.c', 'shared.c', 'start_hooks.c')
if urcu_dep.found()
  host_tests += files('liburcu.c')
endif
# An emulator has no seccomp.
if platform == 'linux' and (not meson.is_cross_build() or host_machine.cpu_family() == 'x86')
  host_tests += files('sandbox.c')
endif
test('host', executable('test-host', host_tests,
    include_directories: '../lib',
    dependencies: [pools_dep, workpool_dep, urcu_dep, cc.find_library('m')],
  ),
  env: test_env, suite: 'lib', timeout: 900)

# A sanitizer has its own stand-ins for mutexes and for throwing.
if sanitized or meson.is_cross_build()
  subdir_done()
endif

test('a fork under each lock', executable('fork_under_lock', 'fork_under_lock.c',
    export_dynamic: true, dependencies: [workpool_dep, dependency('dl'), dependency('threads')]),
  suite: 'lib', timeout: 120)

if add_languages('cpp', native: false, required: get_option('tests'))
  test('exceptions', executable('exceptions', 'exceptions.cpp', dependencies: workpool_dep),
    suite: 'lib', timeout: 120)
endif

test('profiling as an ordinary user', find_program('profile.sh'),
  args: meson.project_source_root() / 'scripts/profile', suite: 'scripts', timeout: 300)
