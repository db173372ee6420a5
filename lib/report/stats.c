/* The public calls that read statistics and control traces. */
#include "pool/pool.h"
#include "report/figures.h"
#include "util/sized.h"

WP_ASSERT_NO_END_PADDING(wpool_worker_stats, direct_moves);
WP_ASSERT_NO_END_PADDING(wpool_pool_stats, span_floor_ns);
WP_ASSERT_NO_END_PADDING(wpool_link_stats, transfers);

static bool has_thread(const struct wp_worker *worker)
{
	/* Pairs with the release in wp_threads_set_state(): the thread has stored its id. */
	if (atomic_load_explicit(&worker->state, memory_order_acquire) < WP_RETIRED)
		return false;
	wp_tsan_acquire((void *)&worker->thread_id);
	return true;
}

static void add_worker(const struct wp_worker *worker, wpool_worker_stats *stats)
{
	wp_activity_add_to(&worker->runner.activity, stats);
	stats->polls_won += wp_read_count(&worker->handle.polls_won);
	stats->polls_tried += wp_read_count(&worker->handle.polls_tried);
	stats->direct_moves += wp_read_count(&worker->handle.direct_moves);
	stats->cpu_ns += has_thread(worker) ? wp_thread_cpu_time(worker->thread_id) : 0;
}

static void add_guests(const wpool *pool, wpool_worker_stats *stats)
{
	for (unsigned i = 0, count = wp_guest_count(&pool->guests); i < count; i++)
		wp_activity_add_to(&wp_guest_at(&pool->guests, i)->runner.activity, stats);
}

/* It is an estimate, so only the report has it. */
static uint64_t guests_cpu_time(const wpool *pool, uint64_t working)
{
	for (unsigned i = 0, count = wp_guest_count(&pool->guests); i < count; i++)
		working = wp_less(working, wp_read_count(&wp_guest_at(&pool->guests, i)->off_cpu));
	return working;
}

/* The counts are read one after another, so their sum can be below zero for a moment. */
static uint64_t count_own_queued(const wpool *pool)
{
	size_t count = atomic_load_explicit(&pool->core.own_queued, memory_order_relaxed);
	for (unsigned i = 0; i < pool->worker_count; i++)
		count += (size_t)wp_read_count(&pool->workers[i].runner.activity.own_queued);
	return (ptrdiff_t)count > 0 ? count : 0;
}

/* It takes locks, which a const pool allows as it does reading atomics. */
static void read_pool(const wpool *constant, wpool_pool_stats *stats,
		      struct wp_trace_summary *trace)
{
	wpool *pool = (wpool *)constant;
	stats->elapsed_ns = (uint64_t)(wp_now() - pool->made_at);
	wp_network_add_stats(&pool->network, stats);
	stats->queued += count_own_queued(pool);
	wp_serial_stages_read(&pool->serial_stages, stats);
	wp_trace_summarize(&pool->trace, trace);
	stats->work_ns = wp_summary_work(trace);
	stats->span_ns = wp_summary_span(trace);
	stats->span_floor_ns = wp_least(trace->span[WP_SPAN_FLOOR], stats->span_ns);
}

static void note_extremes(const struct wp_worker *worker, struct wp_figures *figures)
{
	uint64_t longest_sleep = wp_activity_longest_sleep(&worker->runner.activity);
	wpool_worker_stats own = {0};
	wp_activity_add_to(&worker->runner.activity, &own);
	if (own.working_ns + own.searching_ns + own.asleep_ns > 0) {
		figures->quiet_ns = figures->threads++ ? wp_least(figures->quiet_ns, longest_sleep)
						       : longest_sleep;
	}
	if (own.working_ns - own.waiting_ns > figures->busiest_ns)
		figures->busiest_ns = own.working_ns - own.waiting_ns;
	if (own.searching_ns + own.asleep_ns > figures->gaps_ns + longest_sleep)
		figures->gaps_ns = own.searching_ns + own.asleep_ns - longest_sleep;
}

/* Crews on two threads may as well have followed each other, but cannot be told from nested ones.
 */
static void note_crews(const wpool *pool, struct wp_figures *figures)
{
	uint64_t crews = 0;
	for (unsigned id = 0; id < pool->worker_count + wp_guest_count(&pool->guests); id++)
		crews += wp_read_count(&wp_pool_runner(pool, id)->activity.crews);
	figures->had_crew = crews > 0;
	figures->had_nested_crew = crews > 1;
}

void wp_figures_read(const wpool *pool, struct wp_figures *figures)
{
	const struct wp_topology *topology = pool->network.topology;
	*figures = (struct wp_figures){
		.workers = wp_network_active(&pool->network),
		.cpus = pool->cpus,
		.spares = pool->worker_count - pool->network.first_spare,
		.held_tasks_back =
			atomic_load_explicit(&pool->held_tasks_back, memory_order_relaxed),
		.had_worklist = atomic_load_explicit(&pool->had_worklist, memory_order_relaxed),
		.is_static = !topology->moves_work,
		.has_master = topology->masters != NULL};
	for (unsigned i = 0; i < pool->worker_count; i++) {
		const struct wp_worker *worker = &pool->workers[i];
		add_worker(worker, &figures->all_workers);
		note_extremes(worker, figures);
		figures->ready_ns +=
			has_thread(worker) ? wp_thread_ready_time(worker->thread_id) : 0;
	}
	add_guests(pool, &figures->guests);
	figures->guests.cpu_ns = guests_cpu_time(pool, figures->guests.working_ns);
	note_crews(pool, figures);
	read_pool(pool, &figures->pool, &figures->trace);
}

static int write_worker_stats(wpool_worker_stats *stats, const wpool_worker_stats *found)
{
	size_t least = WP_SIZE_THROUGH(wpool_worker_stats, asleep_ns);
	return wp_sized_write(stats, found, sizeof *found, least) ? 0 : -EINVAL;
}

int wpool_stats_of_worker(const wpool *pool, unsigned worker, wpool_worker_stats *stats)
{
	int error = wp_pool_check(pool);
	if (error || worker >= pool->worker_count)
		return error ? error : -EINVAL;
	wpool_worker_stats found = {0};
	add_worker(&pool->workers[worker], &found);
	return write_worker_stats(stats, &found);
}

int wpool_stats_of_guests(const wpool *pool, wpool_worker_stats *stats)
{
	int error = wp_pool_check(pool);
	if (error)
		return error;
	wpool_worker_stats found = {0};
	add_guests(pool, &found);
	return write_worker_stats(stats, &found);
}

int wpool_stats_of_pool(const wpool *pool, wpool_pool_stats *stats)
{
	int error = wp_pool_check(pool);
	if (error)
		return error;
	wpool_pool_stats found = {0};
	read_pool(pool, &found, &(struct wp_trace_summary){0});
	size_t least = WP_SIZE_THROUGH(wpool_pool_stats, serial_stage);
	return wp_sized_write(stats, &found, sizeof found, least) ? 0 : -EINVAL;
}

size_t wpool_links(const wpool *pool)
{
	return wp_network_links(&pool->network);
}

int wpool_stats_of_link(const wpool *pool, size_t link, wpool_link_stats *stats)
{
	int error = wp_pool_check(pool);
	if (error || link >= wpool_links(pool))
		return error ? error : -EINVAL;
	wpool_link_stats found = wp_network_link(&pool->network, link);
	size_t least = WP_SIZE_THROUGH(wpool_link_stats, transfers);
	return wp_sized_write(stats, &found, sizeof found, least) ? 0 : -EINVAL;
}

/* Under the mutex, so that the mode ends up right if calls overlap. Returns `result`. */
static int update_mode(wpool *pool, int result)
{
	pthread_mutex_lock(&pool->trace.mutex);
	bool is_traced = WP_OBSERVING && pool->trace.state == WP_TRACE_RECORDING;
	atomic_store_explicit(&pool->core.mode, is_traced ? WP_POOL_TRACED : WP_POOL_OPEN,
			      memory_order_relaxed);
	pthread_mutex_unlock(&pool->trace.mutex);
	return result;
}

int wpool_trace_start(wpool *pool, size_t max_events)
{
	int error = wp_pool_check(pool);
	return error ? error : update_mode(pool, wp_trace_start(&pool->trace, max_events));
}

int wpool_trace_stop(wpool *pool, FILE *out)
{
	int error = wp_pool_check(pool);
	return error ? error : update_mode(pool, wp_trace_stop(&pool->trace, out));
}
