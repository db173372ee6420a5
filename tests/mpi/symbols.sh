#!/usr/bin/env bash
# The shared library exports what its header declares and nothing else, and the frozen programs use
# all of it. It neither starts nor ends MPI.
# Usage: symbols.sh LIBRARY HEADER FROZEN_PROGRAM...
set -euo pipefail
library=$1 header=$2
shift 2

calls() {
	grep -o 'wpool_mpi_[a-z_]*' | sort -u
}

declared=$(grep -o '^WPOOL_API [^(]*' "$header" | calls)
diff <(echo "$declared") <(nm -D --defined-only "$library" | sed '/ A /d; s/.* //; s/@@.*//' | sort)
diff <(echo "$declared") <(nm -D --undefined-only "$@" | calls)

if nm -D --undefined-only "$library" | grep -Ew 'MPI_(Init|Init_thread|Finalize|Abort)|abort|exit'; then
	exit 1
fi
