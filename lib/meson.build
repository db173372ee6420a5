workpool_dep = declare_dependency(include_directories: '../include', dependencies: dependency('threads'))
