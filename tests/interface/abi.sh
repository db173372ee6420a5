#!/bin/sh
# Compares the library's ABI with the baseline, or records it as the baseline at a release.
# Usage: abi.sh compare|record LIBRARY
set -eu
here=$(dirname "$0")
baseline=$here/release_1_0.abi
headers=$here/../../include/workpool
if [ "$1" = record ]; then
	abidw --headers-dir "$headers" --drop-private-types --exported-interfaces-only \
		--no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --short-locs \
		--type-id-style hash --suppressions "$here/abi.ignore" --out-file "$baseline" "$2"
else
	abidiff --headers-dir2 "$headers" --drop-private-types --exported-interfaces-only \
		--no-added-syms --fail-no-debug-info --suppressions "$here/abi.ignore" "$baseline" "$2"
fi
