# The table of algorithms. The row 'x' stands for x.c, which defines x_algorithm.
algorithms = [
  'lcr',
  'hs',
  'timeslice',
  'timeslice_max',
  'variable_speeds',
  'floodmax',
  'floodmax_opt',
  'views',
  'view_bits',
  'probes',
  'one_bit',
]

algorithm_sources = files(
  'table.c',
  'parts/generator.c',
  'parts/probe_search.c',
  'parts/view.c',
  'parts/view_exchange.c',
)
rows = []
foreach algorithm : algorithms
  algorithm_sources += files(algorithm + '.c')
  rows += 'ROW(@0@)'.format(algorithm)
endforeach
configure_file(output: 'rows.h', configuration: {'ALGORITHM_ROWS': ' '.join(rows)})
