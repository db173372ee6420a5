moore_mpi_sources = files(
  'check.c',
  'job.c',
  'main.c',
  'map.c',
  'paths.c',
  'run.c',
  'solve.c',
  'table.c',
  'walk.c',
)
moore_job_source = files('job.c')
