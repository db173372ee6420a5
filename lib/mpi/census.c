#include "mpi/census.h"

#define NO_FAILURE INT64_MAX

void wp_census_init(struct wp_census *census, MPI_Comm comm, int rank)
{
	*census = (struct wp_census){.comm = comm, .rank = rank, .request = MPI_REQUEST_NULL};
}

static int enter(struct wp_census *census, const struct wpool_bridge_view *view, bool settled)
{
	census->own = (struct wp_census_form){
		.settled = census->stayed_settled,
		.failure = view->status ? (int64_t)census->rank << 32 | (uint32_t)view->status
					: NO_FAILURE,
		.level = view->level,
	};
	census->stayed_settled = settled;
	return MPI_Iallreduce(&census->own, &census->least, sizeof census->own / sizeof(int64_t),
			      MPI_INT64_T, MPI_MIN, census->comm, &census->request);
}

bool wp_census_advance(struct wp_census *census, const struct wpool_bridge_view *view, bool settled,
		       struct wp_verdict *verdict)
{
	int done = 0;
	census->stayed_settled &= settled;
	if ((census->request == MPI_REQUEST_NULL && enter(census, view, settled) != MPI_SUCCESS) ||
	    MPI_Test(&census->request, &done, MPI_STATUS_IGNORE) != MPI_SUCCESS) {
		*verdict = (struct wp_verdict){true, -EIO, INT64_MAX};
		return true;
	}
	if (!done)
		return false;
	const struct wp_census_form *least = &census->least;
	bool failed = least->failure != NO_FAILURE;
	*verdict = (struct wp_verdict){
		.over = failed || least->settled,
		.status = failed ? (int)(uint32_t)least->failure : 0,
		.level_elsewhere = least->level < census->own.level ? least->level : INT64_MAX,
	};
	return true;
}
