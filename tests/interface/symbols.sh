#!/usr/bin/env bash
# The shared library exports what the headers declare and nothing else, calls nothing that prints
# or ends the process, and the frozen programs use all of it.
# Usage: symbols.sh LIBRARY INCLUDE_DIR PROGRAM_FOR_1_0 LATER_PROGRAM...
set -euo pipefail
library=$1 include=$2
shift 2

names() {
	awk '{ sub(/@.*/, "", $NF); print $NF }' | sort -u
}

declared=$(grep -ho --exclude=mpi.h '^WPOOL_API [^(]*' "$include"/workpool/*.h | tr '*' ' ' | names)
exported=$(nm -D --defined-only "$library" | grep -v ' A WORKPOOL_')
diff <(echo "$declared") <(grep -v ' wpool_.*@@WORKPOOL_PRIVATE_' <<<"$exported" | names)
diff <(echo "$declared") <(grep '@@WORKPOOL_[0-9]' <<<"$exported" | names)
diff <(echo "$declared") <(nm -D --undefined-only "$@" | grep ' wpool_' | names)

# The first release's version holds the calls of its frozen program, and never gains one.
diff <(nm -D --undefined-only "$1" | grep ' wpool_' | names) <(grep '@@WORKPOOL_1\.0$' <<<"$exported" | names)

dynamic=$(readelf -d "$library")
grep 'SONAME.*\[libworkpool\.so\.1\]' <<<"$dynamic"
grep NODELETE <<<"$dynamic"

forbidden='abort|_?exit|__assert_fail|perror|printf|puts|stderr|stdout|signal|sigaction|raise'
if nm -D --undefined-only "$library" | names | grep -Ex "$forbidden"; then
	exit 1
fi
