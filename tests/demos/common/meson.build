subdir('graph')
