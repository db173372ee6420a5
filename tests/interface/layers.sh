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

layers=(os util deque topology queues sleep observe group pool patterns lifecycle report mpi)

# A new folder needs a place in that order, and the manual must give the same one.
diff <(printf 'lib/%s/\n' cmake "${layers[@]}" | sort) <(printf '%s\n' lib/*/ | sort)
diff <(printf '%s\n' "${layers[@]}") <(sed -nE 's,^\| lib/([a-z]+)/ \|.*,\1,p' docs/architecture.md)

above=("${layers[@]}")
while [ ${#above[@]} -gt 1 ]; do
	layer=${above[0]}
	above=("${above[@]:1}")
	forbid "lib/$layer" "$(IFS='|' && echo "${above[*]}")"
done

inside=$(IFS='|' && echo "${layers[*]}")
forbid include "$inside"
# A program may have a folder of its own with the name of one of the library's.
for header in $(cd lib && find . -name '*.h' -printf '%P\n'); do
	if grep -rnE --include='*.[ch]' "^#include [\"<][./]*(lib/)?$header" demos; then
		status=1
	fi
done
forbid lib 'common|moore|elect|flow|broadcast'
forbid demos/common 'moore|elect|flow|broadcast'
forbid demos/examples 'common|moore|elect|flow|broadcast'
forbid demos/moore 'elect|flow|broadcast'
forbid demos/elect 'moore|flow|broadcast'
forbid demos/flow 'moore|elect|broadcast'
forbid demos/broadcast 'moore|elect|flow'
exit $status
