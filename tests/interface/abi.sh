#!/usr/bin/env bash
# Compares the library's ABI with a release's baseline, or records it as one.
# Usage: abi.sh compare|record LIBRARY BASELINE
# New calls pass, and so do new fields past the old end of a struct that begins with `size`.
set -euo pipefail
here=$(dirname "$0")
library=$2 baseline=$3

# With --short-locs, abidiff would skip the second of two sources that have the same name.
describe_library() {
	abidw --headers-dir "$here/../../include/workpool" --drop-private-types \
		--exported-interfaces-only --no-corpus-path --no-comp-dir-path --no-show-locs \
		--no-elf-needed --type-id-style hash --out-file "$1" "$library"
}

if [ "$1" = record ]; then
	describe_library "$baseline"
	exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# abidiff's own filter for growth would hide every other change to the same struct.
compare() {
	awk -f "$here/drop_growth.awk" "$baseline" "$1" >"$work/without-growth"
	abidiff --exported-interfaces-only --leaf-changes-only --no-added-syms \
		--suppressions "$here/abi.ignore" "$baseline" "$work/without-growth"
}

describe_library "$work/library"
compare "$work/library"

# A filter that is too wide fails silently, so breaks are planted: plant WHAT SED_SCRIPT
plant() {
	local status=0
	sed -E "$2" "$work/library" >"$work/broken"
	compare "$work/broken" >/dev/null || status=$?
	# In abidiff's status, 1 is an error of its own and 4 is a change.
	((status % 2 == 0 && status & 4)) || { echo "$1 would go unnoticed" && exit 1; }
}

in_struct() {
	echo "/<class-decl name='wpool_$1' size/,/<\/class-decl>/"
}

grow="s/(size-in-bits=')/\11/"
for name in chunk completion cursor span stage token options pool_stats \
	{group,submit,worklist}_options {link,worker}_stats; do
	grep -q "<class-decl name='wpool_$name' size" "$baseline" || continue
	plant "a moved field of wpool_$name" "$(in_struct "$name") s/bits='64'>/bits='72'>/"
	[[ $name == *options || $name == *stats ]] ||
		plant "growth of wpool_$name" "$(in_struct "$name") $grow"
done
plant "a struct that shrinks" "$(in_struct options) s/(size-in-bits=')[0-9]+/\164/"
plant "a changed constant" "s/(name='WPOOL_LINE' value=')/\11/"
plant "a call that moves to another version" "/name='wpool_submit' version|wpool_submit@/ s/_1\.0/_9.9/"
