/* Runs, their threads, and the choice of where one thread gives way to another. */
#include "relacy.hpp"
#include "trace.h"

#include "common/random.h"

#include <csignal>
#include <sys/time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
extern "C" char __start_model_thread_locals[], __stop_model_thread_locals[];

namespace
{

constexpr unsigned STEPS_TO_A_LIVELOCK = 200000;

struct thread_start {
	void *(*body)(void *);
	void *arg;
	rl::win_waitable_object *end;
};

struct run_state {
	uint64_t random;
	unsigned steps, switch_odds, started;
	thread_start starts[MODEL_THREADS];
	model_thread *threads[MODEL_THREADS];
};

void (*scenario)();
uint64_t run_number;
bool reached_weakening;
run_state run;
volatile sig_atomic_t run_began;

size_t thread_locals_size()
{
	return (uintptr_t)__stop_model_thread_locals - (uintptr_t)__start_model_thread_locals;
}

/* Gives this thread its thread-local variables back after others have run. */
class kept_thread_locals
{
	char copy[256];

      public:
	kept_thread_locals()
	{
		model_expect(thread_locals_size() <= sizeof copy);
		memcpy(copy, __start_model_thread_locals, thread_locals_size());
	}
	~kept_thread_locals()
	{
		memcpy(__start_model_thread_locals, copy, thread_locals_size());
	}
};

void enter_thread()
{
	memset(__start_model_thread_locals, 0, thread_locals_size());
	run.threads[model_this_thread()] = static_cast<model_thread *>(rl::ctx().threadx_);
}

void *run_thread(void *arg)
{
	const thread_start *start = static_cast<thread_start *>(arg);
	enter_thread();
	/* The kernel fences as it switches to a thread. So a barrier covers those yet to begin. */
	static const model_site first_step = {
		__FILE__, "", "a start", 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED, false};
	model_fence(&first_step);
	return start->body(start->arg);
}

struct test : rl::test_suite<test, 1> {
	static const rl::thread_id_t dynamic_thread_count = MODEL_THREADS - 1;

	void thread(unsigned)
	{
		run_began = 1;
		run = run_state();
		run.random = random_stream(0, run_number++);
		/* A switch at every step would never let one thread get far ahead of another. */
		run.switch_odds = 2U << model_choose(6);
		model_reset_locations();
		model_reset_system();
		model_trace_clear();
		enter_thread();
		scenario();
		model_check_no_leak();
	}
};

void give_way(unsigned times)
{
	kept_thread_locals kept;
	while (times-- > 0)
		rl::ctx().sched();
}

/* A loop with no atomic operation in it never comes back to the checker. */
void check_progress(int)
{
	static const char message[] = "a run is in an endless loop\n";
	if (!run_began) {
		(void)!write(STDOUT_FILENO, message, sizeof message - 1);
		_exit(1);
	}
	run_began = 0;
}

void watch_progress()
{
	const itimerval each_cpu_second = {{1, 0}, {1, 0}};
	signal(SIGVTALRM, check_progress);
	setitimer(ITIMER_VIRTUAL, &each_cpu_second, nullptr);
}

} // namespace

model_outcome model_explore(void (*body)(), uint64_t first, uint64_t runs)
{
	scenario = body;
	run_number = first;
	reached_weakening = false;
	watch_progress();

	std::ostream silence(nullptr);
	rl::test_params params;
	params.output_stream = params.progress_stream = &silence;
	params.execution_depth_limit = UINT32_MAX;
	params.iteration_count = first + runs - 1;
	rl::ostringstream start, unused;
	start << first << " ";
	params.initial_state = start.str();
	rl::test_result_e result =
		rl::run_test<test, rl::random_scheduler<MODEL_THREADS>>(params, unused, false);
	if (result == rl::test_result_deadlock)
		model_trace_verdict("deadlock", nullptr, 0);
	return {result == rl::test_result_success, reached_weakening, run_number - first};
}

void model_fail(const char *what, const char *file, int line)
{
	model_trace_verdict(what, file, line);
	rl::ctx().fail_test("", rl::test_result_user_assert_failed, RL_INFO);
	abort();
}

unsigned model_choose(unsigned count)
{
	return (unsigned)((random_next(&run.random) >> 32) * count >> 32);
}

unsigned model_this_thread()
{
	return (unsigned)rl::ctx().current_thread();
}

model_thread *model_thread_numbered(unsigned number)
{
	return run.threads[number];
}

unsigned model_start(void *(*body)(void *), void *arg)
{
	model_expect(run.started < MODEL_THREADS - 1);
	thread_start *start = &run.starts[run.started];
	*start = {body, arg, rl::ctx().create_thread(run_thread, start)};
	return run.started++;
}

void model_join(unsigned thread)
{
	kept_thread_locals kept;
	run.starts[thread].end->wait(false, false, RL_INFO);
}

void model_dawdle()
{
	give_way(model_choose(1U << model_choose(8)) + 1);
}

void model_step()
{
	if (++run.steps > STEPS_TO_A_LIVELOCK)
		model_fail("livelock", nullptr, 0);
	if (model_choose(run.switch_odds) != 0)
		return;
	if (model_choose(8) == 0)
		model_dawdle();
	else
		give_way(1);
}

void model_step_to(const model_site *site)
{
	model_step();
	reached_weakening |= site->weakened;
}

bool model_park(rl::waitset<MODEL_THREADS> &sleepers, bool timed)
{
	kept_thread_locals kept;
	return sleepers.park_current(rl::ctx(), timed, false, false, RL_INFO) ==
	       rl::unpark_reason_normal;
}
