/* What Linux tells of this machine's CPUs, memory and file locks. Any thread; it may block. */
#ifndef FLOW_MACHINE_H
#define FLOW_MACHINE_H

/* A figure that cannot be read is 0. */
struct machine_sample {
	double time;         /* clock_seconds() */
	double busy_seconds; /* of the CPUs that we may use, by any process, since boot */
	double runnable;     /* threads that want a CPU, for each CPU of the machine */
	/* In bytes, and within the limits of our cgroups. */
	double memory, free_memory;
	double lock_waiters; /* processes of our jobs that wait for a file lock */
};

void sample_cpus(struct machine_sample *sample);
void sample_locks(struct machine_sample *sample); /* the guard must have started */

/* `root` is put before /proc and /sys: "" for the real ones. */
void sample_memory(struct machine_sample *sample, const char *root);

#endif
