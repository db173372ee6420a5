#!/usr/bin/env bash
# Folders include only as docs/architecture.md says. Usage: layers.sh SOURCE_DIR
set -euo pipefail
cd "$1"
status=0

# forbid FOLDER NAMES: no file under FOLDER includes from a folder that NAMES matches.
forbid() {
	if grep -rnE --include='*.[ch]' "^#include [\"<]([./]*lib/|[./]*demos/|[./]*)($2)/" "$1"; then
		status=1
	fi
}

above=(os deque topology queues pool patterns mpi)
while [ ${#above[@]} -gt 1 ]; do
	layer=${above[0]}
	above=("${above[@]:1}")
	forbid "lib/$layer" "$(IFS='|' && echo "${above[*]}")"
done

inside='os|deque|topology|queues|pool|patterns'
forbid include "$inside"
forbid demos "$inside"
forbid lib 'common|moore|elect|flow|broadcast'
forbid demos/common 'moore|elect|flow|broadcast'
forbid demos/examples 'common|moore|elect|flow|broadcast'
forbid demos/moore 'elect|flow|broadcast'
forbid demos/elect 'moore|flow|broadcast'
forbid demos/flow 'moore|elect|broadcast'
forbid demos/broadcast 'moore|elect|flow'
exit $status
