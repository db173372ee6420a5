common_dep = declare_dependency(include_directories: '..', dependencies: [jansson_dep, math_dep])

subdir('graph')
