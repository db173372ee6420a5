// Links libworkpool-mpi from C++, where mpi.h may ask for bindings that are another library's.
#include <workpool/mpi.h>

int main()
{
	int initialized = 1;
	MPI_Initialized(&initialized);
	return initialized || wpool_mpi_attach(nullptr, MPI_COMM_WORLD, nullptr) != -EINVAL;
}
