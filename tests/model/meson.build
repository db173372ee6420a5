# The checker switches stacks by itself, which the sanitizers cannot follow.
if sanitized or meson.is_cross_build() or platform != 'linux' or cc.sizeof('void *') != 8
  subdir_done()
endif
if not add_languages('cpp', native: false, required: get_option('tests'))
  subdir_done()
endif
if not meson.get_compiler('cpp').has_header('relacy/relacy.hpp', required: get_option('tests'))
  subdir_done()
endif

fs = import('fs')
model_sources = []
foreach source : lib_sources
  # checker/system.c stands in for these.
  if fs.name(source) not in ['barrier.c', 'cgroup.c', 'lines.c', 'memory.c', 'rcu.c', 'thread.c']
    model_sources += source
  endif
endforeach

model_args = lib_args + ['-UWP_WITHOUT_LIBURCU', '-DWP_MODEL_CHECK', '-DWP_RACY_POINTS', '-DWP_CHECK_INVARIANTS',
  '-DWP_FIRST_FORK_CURSORS=2U',
  # So that a few tasks or forks are enough to disarm a pool.
  '-DWP_FENCES_BEFORE_DISARMING=1', '-DWP_MOST_EAGER_FORKS=1U', '-DWP_SLOW_FORK_INTERVAL=100000',
  # So that a few tasks reach a round of turns, and one dead entry a sweep.
  '-DWP_TASKS_A_ROUND=2', '-DWP_DEATHS_A_REPORT=1', '-DWP_DEATHS_A_CHECK=1',
  # So that a group's second submitter gives it stripes.
  '-DWP_CHANGES_BEFORE_STRIPES=1', '-DWP_STRIPES=2',
  # So that four participants form trees, and do not look at every range.
  '-DWP_CREW_FANOUT=2', '-DWP_ARRIVALS_A_NODE=2', '-DWP_RANGES_A_LOOK=1']
model_include = lib_include + include_directories('../../demos')

scenarios = []
foreach name : [
  'deque', 'fork_stack', 'pending', 'fifo', 'lock', 'sleep', 'arming', 'joins', 'guests', 'group',
  'lifecycle', 'patterns', 'stats', 'futures', 'own_queue', 'pipeline', 'spares', 'anywhere',
  'wait_table', 'rosters', 'order', 'sweeps', 'needs', 'ending', 'crews', 'teams', 'delays',
  'stripes',
  # What the scenarios share.
  'pool', 'meeting', 'graph',
]
  scenarios += 'scenarios' / name + '.c'
endforeach

under_test = static_library('under-test', scenarios, model_sources,
  c_args: model_args + ['-fsanitize=thread', '-include', 'checker/standins.h'],
  include_directories: model_include,
  pic: false,
)

# With fixed addresses, a run's number fixes even the choices that the library makes by address.
model = executable('model',
  'checker/atomics.cpp', 'checker/locations.cpp', 'checker/main.c', 'checker/plain.c',
  'checker/schedule.cpp', 'checker/system.c', 'checker/trace.c', 'checker/weaken.c',
  c_args: model_args,
  cpp_args: '-U_FORTIFY_SOURCE',
  include_directories: model_include,
  link_whole: under_test,
  link_args: '-no-pie',
  override_options: 'cpp_std=gnu++11',
)

test('model', model, args: '--steps', suite: 'model', timeout: 300)

expect_caught = find_program('expect-caught')
foreach removed, where : {
  'the fence of a pop': ['*:wp_deque_pop:fence:*', 'deque_*'],
  'the fence of a steal': ['*:steal:fence:*', 'deque_*'],
  'the order of the census of readers': ['*:old_rings_are_unread:add:*', 'deque_*'],
  'the acquire of a reader': ['*:read_guarded:add:acquire', 'deque_*'],
  'the release of a reader': ['*:read_guarded:sub:release', 'deque_*'],
  'the barrier of a forced split': ['*:wp_forks_force:barrier:*', 'fork_stack_*'],
  'the barrier before sleep': ['*:arm:barrier:*', 'sleep_*'],
  'the release of a count': ['*:wp_pending_drop:*:release', 'pending_*'],
  'the fence of a waiter': ['*:sleep_once:fence:*', 'wait_table_*'],
  'the fence of a waker': ['*:wp_wake:fence:*', 'wait_table_*'],
  'the fence of an offer': ['*:wp_crew_offer:fence:*', 'team_*'],
  'the fence of leaving a seat': ['*:vacate:fence:*', 'team_*'],
  'the fence of a new need': ['*:mark_groups_futures:fence:*', 'need_of_*'],
  'the fence of a delayed task': ['*:wp_delays_add:fence:*', 'delayed_tasks_race_*'],
  'the fence of leaving a group': ['*:wp_worker_leave_group:fence:*', 'ending_*'],
  'the fence of a recall': ['*:wp_stripes_recall:fence:*', 'stripes_*'],
  'the acquire of spent tasks': ['*:await_copies:load:acquire', 'fifo_*'],
}
  test('model fails without ' + removed, expect_caught, args: [model, where], suite: 'model',
    timeout: 300)
endforeach
