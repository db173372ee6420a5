#include "moore/mpi/handover.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"

bool spells_out_mpi(char **argv)
{
	while (*++argv && strcmp(*argv, "--") != 0)
		if (strcmp(*argv, "--mpi") == 0)
			return true;
	return false;
}

void hand_over_to_mpi(char **argv)
{
	if (!HAVE_MPI)
		fail("this build has no MPI; for --mpi, build workpool with -Dmpi=enabled");

	char *self = realpath("/proc/self/exe", NULL);

	if (!self)
		fail("cannot find this program's folder: %s", strerror(errno));

	char *path = xasprintf("%s/wpool-moore-mpi", dirname(self));

	execv(path, argv);
	fail("cannot run %s, which --mpi needs: %s", path, strerror(errno));
}
