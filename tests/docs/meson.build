source = meson.project_source_root()

test('api.md is current', find_program('sh'),
  args: ['-c', 'scripts/api-reference | diff docs/api.md -'], workdir: source,
  suite: 'docs', timeout: 60)

test('a wrong example fails', find_program('wrong-examples.sh'), suite: 'docs', timeout: 60)

if sanitized or meson.is_cross_build() or not have_demos or get_option('default_library') == 'static'
  subdir_done()
endif

# api.md shows the headers, and is checked above.
pages = run_command('find', source / 'docs', '-name', '*.md', '!', '-name', 'api.md',
  check: true).stdout().strip().split('\n')
foreach page : pages + [source / 'README.md']
  test(page.split('/')[-1], find_program('page.sh'),
    args: [page, source, meson.project_build_root()], suite: 'docs', timeout: 300)
endforeach
