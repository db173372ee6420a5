trial = static_library('perf-trial', 'combined.c', 'gzip.c', 'handover.c', 'main.c', 'resources.c',
                       'throughput.c', dependencies: [perf_common_dep, zlib_dep, dependency('threads')])
workpool_headers = workpool_dep.partial_dependency(includes: true)
fib = static_library('perf-fib', 'fib.c', dependencies: workpool_headers)
aligned_fib = static_library('perf-fib-aligned', 'fib.c', c_args: align_jumps,
                             dependencies: workpool_headers)
workpool_runner = files('workpool.c', 'workpool_combined.c', 'workpool_forks.c')

# Each runner's name, with its sources and what else it needs.
runners = {
  'serial': {'sources': 'serial.c', 'link': fib, 'needs': workpool_dep},
  'workpool': {'sources': workpool_runner, 'link': fib, 'needs': workpool_dep},
  'serial-aligned': {'sources': 'serial.c', 'link': aligned_fib, 'needs': workpool_dep},
  'workpool-aligned': {'sources': workpool_runner, 'link': aligned_fib, 'needs': workpool_dep},
  'workpool-gzip': {
    'sources': 'program.c',
    'flags': ['-DPROGRAM="@0@"'.format(examples['gzip'].full_path()), '-DWORKERS_FLAG=""'],
  },
}
if host_machine.system() == 'linux'
  runners += {'futex': {'sources': 'futex.c', 'needs': dependency('threads')}}
endif

# The peers are not built for sanitizers, which would report their synchronisation as races.
if not sanitized and not meson.is_cross_build()
  runners += {
    'workpool-untraced': {'sources': workpool_runner, 'link': fib, 'needs': workpool_untraced_dep},
  }

  openmp_name = cc.get_id() == 'clang' ? 'libomp' : 'libgomp'
  peers = {
    'tbb': ['tbb.cpp', dependency('tbb', version: '>=2021.6', required: false)],
    'htslib': ['htslib.c', cc.find_library('hts', has_headers: 'htslib/hts.h', required: false)],
    'gthreadpool': ['gthreadpool.c', dependency('glib-2.0', required: false)],
    'pthreadpool': [
      'pthreadpool.c', cc.find_library('pthreadpool', has_headers: 'pthreadpool.h', required: false),
    ],
    openmp_name: ['openmp.c', dependency('openmp', language: 'c', required: false)],
  }
  foreach name, peer : peers
    if peer[1].found()
      runners += {name: {'sources': peer[0], 'needs': peer[1]}}
    endif
  endforeach

  if find_program('pigz', required: false).found()
    runners += {
      'pigz': {'sources': 'program.c', 'flags': ['-DPROGRAM="pigz"', '-DWORKERS_FLAG="-p"']},
    }
  endif

  # Taskflow is headers alone. perf/run puts them in the build folder.
  taskflow_flags = ['-std=c++20', '-isystem', meson.project_build_root() / 'taskflow/include']
  if (import('fs').is_dir(taskflow_flags[2] / 'taskflow')
      or meson.get_compiler('cpp').has_header('taskflow/core/async_task.hpp'))
    runners += {
      'taskflow': {'sources': 'taskflow.cpp', 'flags': taskflow_flags, 'needs': dependency('threads')},
    }
  endif

  # Meson has one C compiler a build, so beside gcc clang is called by hand.
  clang = find_program('clang', required: false)
  if cc.get_id() == 'gcc' and clang.found()
    by_clang = {
      'command': [
        clang, '-std=c11', '-O2', '-g', '-fPIE', '-fopenmp', '-c', '@INPUT@', '-o', '@OUTPUT@',
        '-MD', '-MF', '@DEPFILE@', '-I' + meson.project_source_root() / 'include',
      ],
      'output': '@BASENAME@-clang.o',
      'depfile': '@BASENAME@-clang.d',
    }
    clang_fib = custom_target(input: 'fib.c', kwargs: by_clang)
    runners += {
      'serial-clang': {'sources': ['serial.c', clang_fib], 'needs': workpool_dep},
      'workpool-clang': {'sources': [workpool_runner, clang_fib], 'needs': workpool_dep},
    }
    libomp = run_command(clang, '-print-file-name=libomp.so.5', check: true).stdout().strip()
    if import('fs').is_absolute(libomp)
      runners += {
        'libomp': {
          'sources': custom_target(input: 'openmp.c', kwargs: by_clang),
          'needs': declare_dependency(link_args: libomp),
        },
      }
    endif
  endif
endif

# perf/run --against builds this folder in an earlier commit, which may have no teams.
have_teams = run_command('grep', '-rq', 'wpool_team_barrier', meson.project_source_root() / 'include',
                         check: false).returncode() == 0

runner_programs = [examples['gzip']]
foreach name, runner : runners
  runner_programs += executable('runner-' + name, runner['sources'],
    link_whole: trial,
    link_with: [kernels, runner.get('link', [])],
    c_args: runner.get('flags', []) + (have_teams ? ['-DHAVE_TEAMS'] : []),
    cpp_args: runner.get('flags', []),
    dependencies: runner.get('needs', []),
  )
endforeach
