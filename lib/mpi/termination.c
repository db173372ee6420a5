#include "mpi/termination.h"

#define NO_FAILURE INT64_MAX

void wp_termination_init(struct wp_termination *termination, MPI_Comm comm, int rank)
{
	*termination =
		(struct wp_termination){.comm = comm, .rank = rank, .request = MPI_REQUEST_NULL};
}

static int enter(struct wp_termination *termination, const struct wpool_bridge_view *view,
		 bool settled)
{
	termination->own = (struct wp_termination_vote){
		.settled = termination->stayed_settled,
		.failure = view->status ? (int64_t)termination->rank << 32 | (uint32_t)view->status
					: NO_FAILURE,
		.priority = view->priority,
	};
	termination->stayed_settled = settled;
	return MPI_Iallreduce(&termination->own, &termination->least,
			      sizeof termination->own / sizeof(int64_t), MPI_INT64_T, MPI_MIN,
			      termination->comm, &termination->request);
}

bool wp_termination_advance(struct wp_termination *termination,
			    const struct wpool_bridge_view *view, bool settled,
			    struct wp_verdict *verdict)
{
	int done = 0;
	termination->stayed_settled &= settled;
	if ((termination->request == MPI_REQUEST_NULL &&
	     enter(termination, view, settled) != MPI_SUCCESS) ||
	    MPI_Test(&termination->request, &done, MPI_STATUS_IGNORE) != MPI_SUCCESS) {
		*verdict = (struct wp_verdict){true, -EIO, INT64_MAX};
		return true;
	}
	if (!done)
		return false;
	const struct wp_termination_vote *least = &termination->least;
	bool failed = least->failure != NO_FAILURE;
	*verdict = (struct wp_verdict){
		.over = failed || least->settled,
		.status = failed ? (int)(uint32_t)least->failure : 0,
		.priority_elsewhere =
			least->priority < termination->own.priority ? least->priority : INT64_MAX,
	};
	return true;
}
