foreach name : ['workpool-config.cmake', 'workpool-config-version.cmake']
  configure_file(input: name + '.in', output: name,
    configuration: {
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'STAY_LOADED': ' '.join(stay_loaded),
      'URCU': urcu_dep.found() ? 'urcu-mb urcu-common' : '',
      'VERSION': meson.project_version(),
      'WITHOUT_MPI_CXX': ';'.join(without_mpi_cxx),
    },
    install_dir: get_option('libdir') / 'cmake' / 'workpool',
  )
endforeach
