# In C++, <mpi.h> would bring in the bindings that MPI 3.0 removed, and with them a second library.
without_mpi_cxx = ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX']

# In a cross build, mpicc would name the build machine's library.
mpi_dep = dependency('mpi', language: 'c', required: get_option('mpi'),
                     method: meson.is_cross_build() ? 'pkg-config' : 'auto')
have_mpi = mpi_dep.found()
if not have_mpi
  subdir_done()
endif

mpi_exports = meson.current_source_dir() / 'workpool-mpi.map'

libworkpool_mpi = library('workpool-mpi',
  'attach.c', 'balance.c', 'donate.c', 'termination.c', 'packet.c', 'run.c', 'send_queue.c', 'wire.c',
  '../os/memory.c', '../os/unwind.c', '../util/sized.c',
  include_directories: lib_include,
  implicit_include_directories: false,
  dependencies: [workpool_dep, mpi_dep, dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  link_args: versioned ? ['-Wl,--version-script=' + mpi_exports] : [],
  link_depends: mpi_exports,
  version: meson.project_version(),
  install: true,
)

workpool_mpi_dep = declare_dependency(link_with: libworkpool_mpi, compile_args: without_mpi_cxx,
                                      dependencies: [workpool_dep, mpi_dep])
meson.override_dependency('workpool-mpi', workpool_mpi_dep)

install_headers('../../include/workpool/mpi.h', subdir: 'workpool')

pkgconfig.generate(libworkpool_mpi,
  description: 'The worklists of workpool across MPI ranks',
  requires: 'workpool = ' + meson.project_version(),
  libraries: mpi_dep,
  extra_cflags: without_mpi_cxx,
)
