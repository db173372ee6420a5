#include "spy.h"

#include "mpi/wire.h"
#include "rig.h"

enum {
	LONGEST_DELAY_US = 1500
};

/* The library holds `promise`. MPI gets the message only when it is due, so it stays in flight. */
struct held_send {
	const void *buffer;
	int bytes, to, tag;
	MPI_Comm comm;
	double due;
	bool started;
	MPI_Request promise, real;
};

struct spy spy;
static struct held_send held[WP_MOST_SENDS];
static int held_count;

static unsigned draw_delay(void)
{
	if (spy.delay_one_in == 0 || scramble(++spy.seed) % spy.delay_one_in != 0)
		return 0;
	return scramble(++spy.seed) % LONGEST_DELAY_US;
}

static void advance_held_sends(void)
{
	bool blocked[MOST_RANKS] = {0}; /* MPI keeps the order of two ranks' messages */
	int kept = 0;
	for (struct held_send *send = held; send < held + held_count; send++) {
		int done = 0;
		if (!send->started && !blocked[send->to] && PMPI_Wtime() >= send->due) {
			PMPI_Issend(send->buffer, send->bytes, MPI_BYTE, send->to, send->tag,
				    send->comm, &send->real);
			send->started = true;
		}
		blocked[send->to] |= !send->started;
		if (send->started)
			PMPI_Test(&send->real, &done, MPI_STATUS_IGNORE);
		if (done)
			PMPI_Grequest_complete(send->promise);
		else
			held[kept++] = *send;
	}
	held_count = kept;
}

static void enter_mpi(void)
{
	int is_main = 0;
	PMPI_Is_thread_main(&is_main);
	CHECK(is_main);
	advance_held_sends();
}

static int query_promise(void *state, MPI_Status *status)
{
	(void)state;
	status->MPI_ERROR = MPI_SUCCESS;
	return MPI_SUCCESS;
}

static int free_promise(void *state)
{
	(void)state;
	return MPI_SUCCESS;
}

static int cancel_promise(void *state, int complete)
{
	(void)state, (void)complete;
	return MPI_SUCCESS;
}

int MPI_Issend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
	       MPI_Request *request)
{
	enter_mpi();
	if (spy.failing_send > 0 && --spy.failing_send == 0)
		return MPI_ERR_OTHER;
	spy.pending++;
	spy.sent++;
	spy.sent_to[dest]++;
	if (((const struct wp_message *)buf)->signals & WP_ASK && spy.asks < MOST_RANKS)
		spy.first_asked[spy.asks++] = dest;
	if (spy.delay_one_in == 0)
		return PMPI_Issend(buf, count, datatype, dest, tag, comm, request);
	PMPI_Grequest_start(query_promise, free_promise, cancel_promise, NULL, request);
	held[held_count++] = (struct held_send){buf,
						count,
						dest,
						tag,
						comm,
						PMPI_Wtime() + 1e-6 * draw_delay(),
						.promise = *request};
	advance_held_sends();
	return MPI_SUCCESS;
}

int MPI_Imrecv(void *buf, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *request)
{
	enter_mpi();
	spy.pending++;
	spy.received++;
	int result = PMPI_Imrecv(buf, count, type, message, request);
	pause_for(draw_delay() / 4);
	return result;
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
		   MPI_Comm comm, MPI_Request *request)
{
	enter_mpi();
	spy.pending++;
	pause_for(draw_delay() / 4);
	return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
	enter_mpi();
	spy.pending++;
	int result = PMPI_Ibarrier(comm, request);
	pause_for(draw_delay());
	return result;
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
	enter_mpi();
	bool was_pending = *request != MPI_REQUEST_NULL;
	int result = PMPI_Test(request, flag, status);
	spy.pending -= was_pending && *flag;
	return result;
}

int MPI_Testsome(int incount, MPI_Request array_of_requests[], int *outcount,
		 int array_of_indices[], MPI_Status array_of_statuses[])
{
	enter_mpi();
	int result = PMPI_Testsome(incount, array_of_requests, outcount, array_of_indices,
				   array_of_statuses);
	spy.pending -= *outcount;
	return result;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
	enter_mpi();
	spy.communicators++;
	return PMPI_Comm_dup(comm, newcomm);
}

int MPI_Comm_free(MPI_Comm *comm)
{
	enter_mpi();
	spy.communicators--;
	return PMPI_Comm_free(comm);
}
