// An exception that leaves a callback on the calling thread ends the program, as on a worker's.
#include <workpool/workpool.h>

#include <cstdlib>
#include <exception>
#include <sys/wait.h>
#include <unistd.h>

namespace
{

constexpr int terminated = 42;

template <typename Result, typename... Arguments> Result fail(Arguments... /*unused*/)
{
	throw std::exception();
}

template <typename... Arguments> int succeed(Arguments... /*unused*/)
{
	return 0;
}

void cancel_a_waiting_future(wpool *pool)
{
	wpool_group *group;
	wpool_future *promise;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.on_discard = fail;
	if (!wpool_group_create(&group, pool, &options) && !wpool_promise_create(&promise, group) &&
	    !wpool_async(nullptr, group, succeed, nullptr, &promise, 1))
		wpool_future_cancel(promise);
}

// It would catch the exception below the library's frames, with forks still live.
template <size_t count> uintptr_t catch_around_forks(wpool_cursor *at, uintptr_t /*unused*/)
{
	const char elements[count] = {};
	try {
		return wpool_fork_each(at, fail, elements, 1, count);
	} catch (const std::exception &) {
		_exit(1);
	}
}

constexpr struct {
	const char *name;
	void (*call)(wpool *pool);
} cases[] = {
	{"a loop body", [](wpool *pool) { wpool_for(pool, 0, 9, 1, fail, nullptr); }},
	{"a loop of one", [](wpool *pool) { wpool_for(pool, 0, 1, 0, fail, nullptr); }},
	{"a combiner",
	 [](wpool *pool) {
		 int sum = 0;
		 wpool_reduce(pool, 0, 9, 1, succeed, fail, nullptr, &sum, sizeof sum);
	 }},
	{"an apply", [](wpool *pool) { wpool_apply(pool, 9, fail, nullptr); }},
	{"an apply without a pool", [](wpool *) { wpool_apply(nullptr, 9, fail, nullptr); }},
	{"a limited apply", [](wpool *pool) { wpool_apply_limited(pool, 1, 9, fail, nullptr); }},
	{"a member", [](wpool *pool) { wpool_team(pool, 0, fail, nullptr); }},
	{"a member without a pool", [](wpool *) { wpool_team(nullptr, 0, fail, nullptr); }},
	{"an invoke", [](wpool *pool) { wpool_invoke(pool, fail, 0); }},
	{"an invoke without a pool", [](wpool *) { wpool_invoke(nullptr, fail, 0); }},
	{"one of a few forks", [](wpool *) { wpool_invoke(nullptr, catch_around_forks<2>, 0); }},
	{"one of many forks", [](wpool *) { wpool_invoke(nullptr, catch_around_forks<99>, 0); }},
	{"a stage",
	 [](wpool *pool) {
		 wpool_stage stage = {fail, false, nullptr};
		 wpool_pipeline(pool, &stage, 1, nullptr, 0, 1, nullptr);
	 }},
	{"on_discard", cancel_a_waiting_future},
};

int try_to_catch(void (*call)(wpool *pool))
{
	std::set_terminate([] { _exit(terminated); });
	wpool *pool;
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = 1;
	try {
		if (wpool_create(&pool, &options) == 0)
			call(pool);
	} catch (const std::exception &) {
		return 1;
	}
	return 0;
}

} // namespace

int main()
{
	int failures = 0;
	for (const auto &each : cases) {
		pid_t child = fork();
		if (child == 0)
			_exit(try_to_catch(each.call));
		int status = 0;
		if (waitpid(child, &status, 0) != child || WEXITSTATUS(status) != terminated) {
			fprintf(stderr, "%s: the program went on\n", each.name);
			failures++;
		}
	}
	return failures;
}
