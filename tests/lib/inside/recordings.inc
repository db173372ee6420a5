/* Recorded on two CPUs; see diagnosis.c. */
{"short-submits", WP_TASKS_TOO_SHORT, { .workers = 2, .cpus = 2, .busiest_ns = 60201320,
	.gaps_ns = 3040847, .ready_ns = 63011635, .pool.elapsed_ns = 64173033, .all_workers = {
	.tasks_run = 1000000, .times_idle = 26, .cpu_ns = 62861128, .working_ns = 119701262,
	.searching_ns = 3552179, .longest_run_ns = 9348844,}}},
{"short-spawns", WP_TASKS_TOO_SHORT, { .workers = 2, .cpus = 2, .busiest_ns = 18184132,
	.gaps_ns = 269311, .ready_ns = 11742063, .pool.elapsed_ns = 21981856, .all_workers = {
	.tasks_run = 2097150, .times_idle = 3, .cpu_ns = 31586343, .working_ns = 36356496,
	.searching_ns = 373426, .longest_run_ns = 5947777,}}},
{"long-first", WP_ONE_LONG_TASK, { .workers = 2, .cpus = 2, .busiest_ns = 100007595,
	.gaps_ns = 10224039, .ready_ns = 364332, .pool.elapsed_ns = 100406260, .all_workers = {
	.tasks_run = 201, .times_idle = 2, .cpu_ns = 120288426, .working_ns = 120360932,
	.searching_ns = 240749, .longest_run_ns = 100007595,}}},
{"long-last", WP_ONE_LONG_TASK, { .workers = 2, .cpus = 2, .busiest_ns = 102240781,
	.gaps_ns = 10323828, .ready_ns = 3808868, .pool.elapsed_ns = 102841446, .all_workers = {
	.tasks_run = 801, .times_idle = 2, .cpu_ns = 141304543, .working_ns = 141159147,
	.searching_ns = 249062, .longest_run_ns = 64550660,}}},
{"submitter-busy", WP_SERIAL_SUBMITTER, { .workers = 2, .cpus = 2, .busiest_ns = 30323894,
	.gaps_ns = 65109077, .ready_ns = 358236, .pool.elapsed_ns = 96072982, .all_workers = {
	.tasks_run = 300, .times_idle = 302, .cpu_ns = 50670792, .working_ns = 30324435,
	.searching_ns = 16516215, .longest_run_ns = 268140,}}},
{"submitter-sleeping", WP_SERIAL_SUBMITTER, { .workers = 2, .cpus = 2, .busiest_ns =
	30180192, .gaps_ns = 92903385, .ready_ns = 191375, .pool.elapsed_ns = 123737748,
	.all_workers = { .tasks_run = 300, .times_idle = 302, .cpu_ns = 51239767, .working_ns =
	30184538, .searching_ns = 16795880, .longest_run_ns = 132468,}}},
{"submitter-inside", WP_SERIAL_SUBMITTER, { .workers = 2, .cpus = 2, .busiest_ns =
	96494750, .gaps_ns = 62132062, .ready_ns = 5460107, .pool.elapsed_ns = 96989619,
	.all_workers = { .tasks_run = 301, .times_idle = 292, .cpu_ns = 144594066, .working_ns =
	126801404, .searching_ns = 16101190, .longest_run_ns = 96494750,}}},
{"blocking-unmarked", WP_TASKS_BLOCK, { .workers = 2, .cpus = 2, .busiest_ns = 93058445,
	.gaps_ns = 95973, .ready_ns = 134521, .pool.elapsed_ns = 93497596, .all_workers = {
	.tasks_run = 80, .times_idle = 2, .cpu_ns = 18992171, .working_ns = 184708510,
	.searching_ns = 152317, .longest_run_ns = 71747414,}}},
{"blocking-marked", WP_NO_SPARES, { .workers = 2, .cpus = 2, .busiest_ns = 92735705,
	.gaps_ns = 90485, .ready_ns = 373927, .pool.elapsed_ns = 93234929, .all_workers = {
	.tasks_run = 80, .times_idle = 2, .cpu_ns = 18788451, .working_ns = 184444133,
	.searching_ns = 149593, .blocked_ns = 168297516, .longest_run_ns = 73570555,}}},
{"chain", WP_LONG_CHAIN, { .workers = 2, .cpus = 2, .busiest_ns = 101072058, .gaps_ns =
	94719423, .ready_ns = 114923, .pool.elapsed_ns = 101473817, .all_workers = { .tasks_run =
	500, .tasks_dependent = 499, .times_idle = 2, .cpu_ns = 101653012, .working_ns = 101073350,
	.searching_ns = 294038, .longest_run_ns = 101072058,}}},
{"chain-traced", WP_LONG_CHAIN, { .workers = 2, .cpus = 2, .busiest_ns = 71780961, .gaps_ns
	= 57064667, .ready_ns = 216474, .pool.elapsed_ns = 102044574, .trace = {.span = {100473328, 100473328, 100473328, 100473328}, .handovers = 500},
	.all_workers = { .tasks_run = 1300, .tasks_dependent = 499, .times_idle = 4, .cpu_ns =
	110888198, .working_ns = 109938312, .searching_ns = 526864, .longest_run_ns = 71776684,}}},
{"stage-busy", WP_SLOW_SERIAL_STAGE, { .workers = 2, .cpus = 2, .busiest_ns = 30700244,
	.gaps_ns = 69370822, .ready_ns = 992596, .pool.elapsed_ns = 103778284,
	.pool.serial_stage_ns = 100086737, .guests.working_ns = 103399810, .guests.longest_run_ns =
	103399810, .all_workers = { .times_idle = 195, .cpu_ns = 45146042, .working_ns = 30701086,
	.searching_ns = 10627890, .longest_run_ns = 869266,}}},
{"stage-sleeping", WP_SLOW_SERIAL_STAGE, { .workers = 2, .cpus = 2, .busiest_ns = 30725010,
	.gaps_ns = 88612611, .ready_ns = 2590154, .pool.elapsed_ns = 123835379,
	.pool.serial_stage_ns = 120815693, .guests.working_ns = 123385698, .guests.longest_run_ns =
	123385698, .all_workers = { .times_idle = 191, .cpu_ns = 45110498, .working_ns = 30727674,
	.searching_ns = 10557370, .longest_run_ns = 867524,}}},
{"static-tasks", WP_UNEVEN_ON_STATIC, { .workers = 2, .cpus = 2, .is_static = 1,
	.busiest_ns = 100435969, .gaps_ns = 10448863, .ready_ns = 158182, .pool.elapsed_ns =
	101039699, .all_workers = { .tasks_run = 400, .times_idle = 6, .cpu_ns = 110655396,
	.working_ns = 110605578, .searching_ns = 377722, .longest_run_ns = 20000001,}}},
{"static-loop", WP_UNEVEN_ON_STATIC, { .workers = 2, .cpus = 2, .is_static = 1, .busiest_ns
	= 10140053, .gaps_ns = 57055, .ready_ns = 90015, .pool.elapsed_ns = 100452544,
	.guests.working_ns = 100025247, .guests.longest_run_ns = 100025247, .all_workers = {
	.tasks_run = 1, .times_idle = 2, .cpu_ns = 10372446, .working_ns = 10141986, .searching_ns
	= 113228, .longest_run_ns = 10140053,}}},
{"central-submits", WP_HOT_QUEUE, { .workers = 2, .cpus = 2, .has_master = 1, .busiest_ns =
	51092612, .gaps_ns = 84213067, .ready_ns = 43219198, .pool.elapsed_ns = 97170639,
	.all_workers = { .tasks_run = 1000000, .times_idle = 23459, .cpu_ns = 127913330,
	.working_ns = 59193490, .searching_ns = 57943549, .lock_wait_ns = 7662022, .longest_run_ns
	= 2580020,}}},
{"central-spawns", WP_HOT_QUEUE, { .workers = 2, .cpus = 2, .has_master = 1, .busiest_ns =
	165097281, .gaps_ns = 189613, .ready_ns = 16358183, .pool.elapsed_ns = 165498629,
	.all_workers = { .tasks_run = 2097150, .times_idle = 2, .cpu_ns = 310011324, .working_ns =
	326506927, .searching_ns = 266477, .lock_wait_ns = 141773742, .longest_run_ns = 6190501,}}},
{"fine-tasks", WP_NOTHING_WRONG, { .workers = 2, .cpus = 2, .busiest_ns = 101230394,
	.gaps_ns = 670054, .ready_ns = 1395408, .pool.elapsed_ns = 102134347, .all_workers = {
	.tasks_run = 2000, .times_idle = 2, .cpu_ns = 202012117, .working_ns = 202305677,
	.searching_ns = 917973, .lock_wait_ns = 1032, .longest_run_ns = 5305589,}}},
{"fine-central", WP_NOTHING_WRONG, { .workers = 2, .cpus = 2, .has_master = 1, .busiest_ns
	= 102982477, .gaps_ns = 289351, .ready_ns = 4891970, .pool.elapsed_ns = 103459344,
	.all_workers = { .tasks_run = 2000, .times_idle = 2, .cpu_ns = 201223724, .working_ns =
	205290058, .searching_ns = 395048, .longest_run_ns = 8000000,}}},
{"fine-static", WP_NOTHING_WRONG, { .workers = 2, .cpus = 2, .is_static = 1, .busiest_ns =
	100802876, .gaps_ns = 255351, .ready_ns = 429975, .pool.elapsed_ns = 101219368,
	.all_workers = { .tasks_run = 2000, .times_idle = 2, .cpu_ns = 201372137, .working_ns =
	201480345, .searching_ns = 346307, .longest_run_ns = 4000001,}}},
{"fine-loop", WP_NOTHING_WRONG, { .workers = 2, .cpus = 2, .busiest_ns = 55166790, .gaps_ns
	= 109814, .ready_ns = 98517, .pool.elapsed_ns = 55616081, .guests.working_ns = 55206380,
	.guests.waiting_ns = 184515, .guests.longest_run_ns = 55206380, .all_workers = {
	.times_idle = 3, .cpu_ns = 55349991, .working_ns = 55168723, .searching_ns = 166208,
	.longest_run_ns = 55165188,}}},
{"fine-forks", WP_NOTHING_WRONG, { .workers = 2, .cpus = 2, .busiest_ns = 89710827,
	.gaps_ns = 70675, .ready_ns = 11227675, .pool.elapsed_ns = 90195005, .all_workers = {
	.tasks_run = 1, .times_idle = 2, .cpu_ns = 168496551, .working_ns = 177921152,
	.searching_ns = 124275, .waiting_ns = 6119, .longest_run_ns = 89713141,}}},
{"fine-futures", WP_NOTHING_WRONG, { .workers = 2, .cpus = 2, .busiest_ns = 96436925,
	.gaps_ns = 75373, .ready_ns = 3178967, .pool.elapsed_ns = 99706021, .all_workers = {
	.tasks_run = 960, .tasks_dependent = 952, .times_idle = 2, .cpu_ns = 192748852, .working_ns
	= 192704256, .searching_ns = 134221, .longest_run_ns = 96436925,}}},
{"fine-pipeline", WP_NOTHING_WRONG, { .workers = 2, .cpus = 2, .busiest_ns = 100768766,
	.gaps_ns = 2733927, .ready_ns = 2723332, .pool.elapsed_ns = 101227941,
	.pool.serial_stage_ns = 858913, .guests.working_ns = 100819771, .guests.waiting_ns =
	290333, .guests.longest_run_ns = 100819771, .all_workers = { .times_idle = 2, .cpu_ns =
	100949216, .working_ns = 100769878, .searching_ns = 168079, .longest_run_ns = 100768766,}}},
