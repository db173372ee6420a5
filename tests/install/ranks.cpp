// Links libworkpool-mpi from C++, where mpi.h may ask for bindings that are another library's.
#include <workpool/mpi.h>
#include <workpool/workpool.h>

int main()
{
	wpool *pool = nullptr;
	int initialized = 1;
	MPI_Initialized(&initialized);
	return initialized || wpool_create(&pool, nullptr) != 0 ||
	       wpool_mpi_attach(nullptr, MPI_COMM_WORLD, nullptr) != -EINVAL ||
	       wpool_destroy(pool) != 0;
}
