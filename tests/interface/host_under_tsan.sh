#!/bin/sh
# Usage: host_under_tsan.sh PROGRAM
set -eu
"$1"
if report=$("$1" race 2>&1); then
	echo "the planted race went unreported" >&2
	exit 1
fi
echo "$report" | grep 'SUMMARY: ThreadSanitizer: data race .* in race'
