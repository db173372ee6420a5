#!/usr/bin/env bash
# Compares the library's ABI with the baseline, or records it as the baseline.
# Usage: abi.sh compare|record LIBRARY
# New calls pass. A sized struct that has grown at its end is reported, though it is no break:
# abidiff's filter for that would hide every other change to the struct. If it is all, record.
set -euo pipefail
here=$(dirname "$0")
baseline=$here/baseline.abi
library=$2

if [ "$1" = record ]; then
	exec abidw --headers-dir "$here/../../include/workpool" --drop-private-types \
		--exported-interfaces-only --no-corpus-path --no-comp-dir-path --no-show-locs \
		--no-elf-needed --short-locs --type-id-style hash --out-file "$baseline" "$library"
fi

compare_with() {
	abidiff --exported-interfaces-only --leaf-changes-only --no-added-syms \
		--suppressions "$here/abi.ignore" "$1" "$library"
}
compare_with "$baseline"

# A filter that is too wide fails silently, so a change is planted in each public struct.
planted=$(mktemp)
trap 'rm -f "$planted"' EXIT
for name in chunk completion cursor span options {group,submit,worklist}_options {link,worker}_stats; do
	sed -E "s/(<class-decl name='wpool_$name' size-in-bits=')/\11/" "$baseline" >"$planted"
	report=$(compare_with "$planted" || true)
	grep -q "'struct wpool_$name' changed" <<<"$report" ||
		{ echo "a change to wpool_$name would go unnoticed" && exit 1; }
done
