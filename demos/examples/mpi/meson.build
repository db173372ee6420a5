sha1_dep = dependency('nettle', required: false)
if have_mpi and sha1_dep.found()
  uts_example = executable('uts', 'uts.c', dependencies: [workpool_mpi_dep, sha1_dep])
endif
