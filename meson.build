project('workpool', 'c',
  version: '1.2.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: [
    'c_std=c11',
    'cpp_std=c++17',
    'buildtype=debugoptimized',
    'warning_level=2',
    'default_library=both',
  ],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
                      '-Wvla', '-Wformat=2', language: 'c')
sanitized = get_option('b_sanitize') != 'none'

subdir('lib')

# A feature left on `auto` is skipped when a library that it needs is missing, and in
# a subproject.
demos = get_option('demos').disable_auto_if(meson.is_subproject()).require(
  cc.has_function('argp_parse'), error_message: 'the programs need glibc, for its argp')
tests = get_option('tests').disable_auto_if(meson.is_subproject())
jansson_dep = dependency('jansson', required: demos)
zlib_dep = dependency('zlib', required: demos)
expat_dep = dependency('expat', version: '>= 2.4', required: demos) # limits entity expansion
png_dep = dependency('libpng', required: demos)
csv_dep = cc.find_library('csv', has_headers: 'csv.h', required: demos)
unistring_dep = cc.find_library('unistring', has_headers: 'uniwidth.h', required: demos)
math_dep = cc.find_library('m', required: false)
have_demos = (jansson_dep.found() and zlib_dep.found() and expat_dep.found() and png_dep.found()
  and csv_dep.found() and unistring_dep.found())

if have_demos
  subdir('demos')
endif
if not tests.disabled()
  subdir('tests')
endif
if have_demos and not get_option('perf').disabled()
  subdir('perf')
endif
