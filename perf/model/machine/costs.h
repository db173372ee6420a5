/* What each step of the modelled machine costs. README.md gives the reasons for the values. */
#ifndef MODEL_COSTS_H
#define MODEL_COSTS_H

enum cost {
	COST_ACCESS,
	COST_LOCKED,
	COST_NEAR,
	COST_FAR,
	COST_COPY,
	COST_PAUSE,
	COST_CLOCK,
	COST_ALLOCATE,
	COST_SYSCALL,
	COST_WAKE_CALL,
	COST_WAKE,
	COST_SLACK,
	COST_BARRIER,
	COST_BARRIER_CORE,
	COST_INTERRUPT,
	COSTS
};

enum machine_kind {
	MACHINE_SERVER,
	MACHINE_TWO_CORES,
	MACHINE_KINDS
};

struct cost_row {
	const char *name, *meaning;
	double nanoseconds[MACHINE_KINDS];
};

/* Each ends with an entry that has no name. */
extern const struct cost_row cost_rows[COSTS + 1];
extern const char *const machine_names[MACHINE_KINDS + 1];

#endif
