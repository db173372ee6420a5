# Each of `programs` prints its own man page and bash completion. They are made in this folder
# because a completion has the same name as its program.
manuals = []
if meson.is_cross_build()
  subdir_done()
endif

foreach program : programs
  manuals += {
    'program': program,
    'page': custom_target(program.name() + '-man-page',
      output: program.name() + '.1',
      command: [program, '--print-man-page'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    ),
    'completion': custom_target(program.name() + '-completion',
      output: program.name(),
      command: [program, '--print-bash-completion'],
      capture: true,
      install: true,
      install_dir: get_option('datadir') / 'bash-completion' / 'completions',
    ),
  }
endforeach
