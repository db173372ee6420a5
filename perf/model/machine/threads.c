/* The machine's threads: coroutines that take turns in the order of their clocks. */
#include "caches.h"

#include "common/error.h"

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	ID_BITS = 10,
	LEAVES = 1 << ID_BITS,
	MOST_CORES_ON_ONE_SOCKET = 32,
	/* Not a power of two, which would put every stack's top in one set of the real cache. */
	STACK_SIZE = 259 * 4096,
	SAVED_REGISTERS = 6
};
_Static_assert((int)MOST_THREADS <= (int)LEAVES, "each thread needs a leaf");

static struct thread threads[MOST_THREADS], host;
static unsigned thread_count;
static bool can_write_thread_pointer;

/* The library's constructors call the hooks too, before any machine runs. */
struct machine machine = {.self = &host};

/* A tournament tree: a leaf is a waiting thread's clock above its id, and node 1 is the least. */
static int64_t agenda[2 * LEAVES];

/* swapcontext() would make a system call each time, for the signal mask. */
void switch_stacks(void **saved, void *next);
__asm__(".pushsection .text\n"
	"switch_stacks:\n"
	"	push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
	"	mov %rsp, (%rdi)\n"
	"	mov %rsi, %rsp\n"
	"	pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
	"	ret\n"
	".popsection");

static void use_thread_locals_of(const struct thread *thread)
{
	if (can_write_thread_pointer)
		__asm__ volatile("wrfsbase %0" : : "r"(thread->thread_pointer) : "memory");
	else
		syscall(SYS_arch_prctl, ARCH_SET_FS, thread->thread_pointer);
}

static void switch_to(struct thread *next)
{
	struct thread *self = machine.self;

	machine.self = next;
	use_thread_locals_of(next);
	switch_stacks(&self->stack_pointer, next->stack_pointer);
}

void machine_fail(const char *format, ...)
{
	char text[256];
	va_list arguments;

	use_thread_locals_of(&host);
	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	fail("%s", text);
}

void thread_resume_at(struct thread *thread, ticks time)
{
	size_t node = LEAVES + thread->id;
	int64_t least = agenda[node] = time << ID_BITS | thread->id;

	for (; node > 1; node /= 2) {
		least = agenda[node ^ 1] < least ? agenda[node ^ 1] : least;
		agenda[node / 2] = least;
	}
	machine.next = least >> ID_BITS;
}

/* Returns the time at which the caller's turn came again. */
static ticks wait_until(ticks time)
{
	static ticks turn_began;

	thread_resume_at(machine.self, time);
	if (machine.next == NEVER)
		machine_fail("deadlock: every thread is asleep");
	struct thread *next = &threads[agenda[1] % LEAVES];

	turn_began = machine.next;
	thread_resume_at(next, NEVER);
	if (next != machine.self)
		switch_to(next);
	return turn_began;
}

void thread_catch_up(void)
{
	struct thread *self = machine.self;

	for (;;) {
		if (self->now > machine.next)
			wait_until(self->now);
		if (self->interrupts_paid == machine.interrupts)
			return;
		spend(INTERRUPTED, machine.interrupts - self->interrupts_paid);
		self->interrupts_paid = machine.interrupts;
	}
}

void thread_suspend(ticks until, enum activity activity)
{
	struct thread *self = machine.self;

	machine.awake--;
	ticks resumed = wait_until(until);

	machine.awake++;
	if (resumed > self->now)
		spend(activity, resumed - self->now);
	self->interrupts_paid = machine.interrupts;
}

static void run_thread(void)
{
	struct thread *self = machine.self;

	self->interrupts_paid = machine.interrupts;
	self->body(self->arg);
	if (self->id == 0)
		switch_to(&host);
	thread_catch_up();
	self->ended = true;
	kernel_wake(self, MOST_THREADS);
	thread_suspend(NEVER, ASLEEP);
}

static void *note_layout(void *arg)
{
	struct thread *thread = arg;

	thread->thread_pointer = (void *)pthread_self();
	thread->stack_pointer = __builtin_frame_address(0);
	return NULL;
}

/*
 * The C library lays out a real thread's thread-locals at the top of the stack that it is given.
 * That thread ends at once, and the coroutine inherits both.
 */
static void make_stack(struct thread *thread)
{
	pthread_attr_t attributes;
	pthread_t real;

	use_thread_locals_of(&host);
	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, memory_allocate_stack(STACK_SIZE), STACK_SIZE);
	must(-pthread_create(&real, &attributes, note_layout, thread), "start a thread");
	pthread_join(real, NULL);
	pthread_attr_destroy(&attributes);
	use_thread_locals_of(machine.self);

	/* The first switch returns into run_thread(), with the alignment of a call. */
	uintptr_t *top = (uintptr_t *)((uintptr_t)thread->stack_pointer / LINE_SIZE * LINE_SIZE);

	top[-1] = 0;
	top[-2] = (uintptr_t)run_thread;
	thread->stack_pointer = top - 2 - SAVED_REGISTERS;
}

unsigned socket_of_core(unsigned core)
{
	return machine.cores > MOST_CORES_ON_ONE_SOCKET && core >= machine.cores / 2;
}

struct thread *thread_start(void *(*body)(void *), void *arg)
{
	if (thread_count == MOST_THREADS)
		machine_fail("the model has room for %d threads", MOST_THREADS);
	unsigned id = thread_count++;
	struct thread *thread = &threads[id];
	/* The pool's workers follow thread 0. The others are spread over the sockets in turn. */
	bool is_worker = id >= 1 && id <= machine.cores;

	*thread = (struct thread){
		.now = machine.self->now,
		.id = id,
		.socket = socket_of_core(is_worker ? id - 1 : id % 2 * (machine.cores - 1)),
		.body = body,
		.arg = arg,
	};
	make_stack(thread);
	machine.awake++;
	if (id > 0)
		thread_resume_at(thread, thread->now);
	return thread;
}

void thread_join(const struct thread *thread)
{
	thread_catch_up();
	if (!thread->ended)
		kernel_sleep(thread, NEVER);
}

void machine_run(void *(*body)(void *), void *arg)
{
	can_write_thread_pointer = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
	host.thread_pointer = (void *)pthread_self();
	host.now = MILLISECOND; /* the library takes a time of 0 for none */
	machine.next = NEVER;
	for (size_t node = 0; node < sizeof agenda / sizeof *agenda; node++)
		agenda[node] = NEVER << ID_BITS;
	caches_init();
	switch_to(thread_start(body, arg));
}
