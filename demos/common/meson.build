# Sources that read users' files, apart so that a fuzzer can compile them with its own flags.
common_reader_sources = files(
  'alloc.c',
  'clock.c',
  'decimal.c',
  'error.c',
  'links/attributes.c',
  'links/columns.c',
  'links/head.c',
  'links/header.c',
  'links/links.c',
  'links/list.c',
  'links/matrix.c',
  'links/shape.c',
  'links/words.c',
  'progress.c',
  'span.c',
  'table/dialect.c',
  'table/splitter.c',
  'table/table.c',
  'text.c',
  'textfile/gzip.c',
  'textfile/textfile.c',
)

common_needs = [workpool_dep, jansson_dep, csv_dep, unistring_dep, zlib_dep, math_dep]
common_dep = declare_dependency(
  include_directories: '..',
  dependencies: common_needs,
  link_with: static_library('common',
    common_reader_sources,
    'chart/bars.c',
    'chart/frame.c',
    'chart/gantt.c',
    'chart/lines.c',
    'completion.c',
    'heap.c',
    'json.c',
    'links/options.c',
    'man_page.c',
    'options.c',
    'output.c',
    'pool.c',
    'pool_stats.c',
    'program.c',
    'svg.c',
    include_directories: '..',
    implicit_include_directories: false, # error.h would hide the system's
    c_args: '-DWORKPOOL_VERSION="@0@"'.format(meson.project_version()),
    dependencies: common_needs,
  ),
)

# A program adds its executable here to get a man page and a bash completion; see manual/.
programs = []

subdir('graph')
